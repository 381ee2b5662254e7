"""Every method: its spec, its module, and what only some have. mypy checks that they belong together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from ctc_engine.methods.clustering import gmm, kmeans, kmedoids, linkage, sandra, som, som_kmeans, ward
from ctc_engine.methods.key_days import kirchhofer, lund, random_days
from ctc_engine.methods.predefined import gwt, imported, jenkinson, litynski, patterns
from ctc_engine.methods.protocol import Algorithm, Untypable, flat_maps
from ctc_engine.methods.rotated import kruizinga, pct, pct_kmeans, pxe
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs import methods as specs

Own = TypeVar("Own", bound=specs.Method)


def _every_day_typable(spec: specs.Method, prepared: Prepared) -> Untypable:
    return "", np.zeros(len(prepared.dates), bool)


def _no_indices(spec: specs.Method, prepared: Prepared) -> dict[str, np.ndarray]:
    return {}


@dataclass(frozen=True)
class Entry(Generic[Own]):
    spec: type[Own]
    algorithm: Algorithm[Own]
    untypable: Callable[[Own, Prepared], Untypable] = _every_day_typable
    """The days on which its rule is undefined."""
    indices: Callable[[Own, Prepared], dict[str, np.ndarray]] = _no_indices
    """Its own daily figures, for the catalogue."""
    memberships: Callable[[np.ndarray], dict[str, np.ndarray]] = lambda misfit: {}
    """Its daily figures for each type, from the misfit in the order of the types' numbers."""


# No annotation here, as `Entry[Any]` would let any spec go with any module.
_ENTRIES = (
    Entry(specs.Kmeans, kmeans),
    Entry(specs.Sandra, sandra),
    Entry(specs.Kmedoids, kmedoids),
    Entry(specs.Ward, ward),
    Entry(specs.AverageLinkage, linkage),
    Entry(specs.CompleteLinkage, linkage),
    Entry(specs.Som, som),
    Entry(specs.SomKmeans, som_kmeans),
    Entry(specs.Pct, pct, flat_maps),
    Entry(specs.PctKmeans, pct_kmeans, flat_maps),
    Entry(specs.Pxe, pxe, flat_maps),
    Entry(specs.Kruizinga, kruizinga),
    Entry(specs.Lund, lund, flat_maps),
    Entry(specs.Kirchhofer, kirchhofer, flat_maps),
    Entry(specs.Random, random_days),
    Entry(specs.Jenkinson, jenkinson, jenkinson.untypable, jenkinson.indices),
    Entry(specs.Gwt, gwt, gwt.untypable, gwt.indices),
    Entry(specs.Litynski, litynski, litynski.untypable, litynski.indices),
    Entry(specs.Imported, imported),
    Entry(specs.Patterns, patterns, patterns.untypable),
    Entry(specs.Gmm, gmm, memberships=gmm.memberships),
)
_BY_SPEC: dict[type, Any] = {entry.spec: entry for entry in _ENTRIES}


def entry_of(spec: Own) -> Entry[Own]:
    return _BY_SPEC[type(spec)]
