"""The types that a classification would have had with another seed."""

from dataclasses import replace
from functools import cache

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import fit
from ctc_engine.evaluation.regrouping import as_groups
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Kmeans, Method, Random

_RUNNERS_UP, _REFITS = 5, 2


def is_seeded(method: Method) -> bool:
    """Whether it has random starts. k-means from Ward or PCT has none, though it has `restarts`."""
    if isinstance(method, Kmeans):
        return method.init in ("kmeans++", "random")
    return isinstance(method, Random) or hasattr(method, "restarts")


def runs_of(one: Classification) -> np.ndarray | None:
    """Its restarts' labels. Where life cycles have retyped the days, those say nothing of its types."""
    return None if one.model.spec.life_cycles else one.runs


class Reseeding:
    """Of one classification, on its prepared training days. Labels count from 0."""

    def __init__(self, original: Classification, prepared: Prepared) -> None:
        self._original, self._prepared = original, replace(prepared, axes=original.model.axes)
        self._refit = cache(self._fit)

    def other(self) -> np.ndarray:
        """The labels of a refit with only the seed changed."""
        if not is_seeded(self._original.model.spec.method):
            return self._original.catalogue.types - 1
        return self._grouped(self._refit(1).catalogue.types - 1)

    def alternatives(self) -> np.ndarray:
        """Labels from several fits that differ by chance alone; none for a method without random starts.

        The best of another seed's restarts is like the best few of this seed's, which are already made.
        """
        original, spec = self._original, self._original.model.spec
        if not is_seeded(spec.method):
            return np.empty((0, len(self._prepared.dates)), np.int16)
        if getattr(spec.method, "restarts", 0) >= 2 * _RUNNERS_UP and not spec.life_cycles:
            # A saved model has lost its runs, and its own seed makes them again.
            runs = self._refit(0).runs if original.runs is None else original.runs
            if runs is not None:
                return np.array(list(map(self._grouped, runs[:_RUNNERS_UP])))
        fits = (self._refit(step).catalogue.types - 1 for step in range(1, _REFITS + 1))
        return np.array([original.catalogue.types - 1, *map(self._grouped, fits)])

    def _grouped(self, labels: np.ndarray) -> np.ndarray:
        return as_groups(self._original, self._prepared.dates, labels)

    def _fit(self, step: int) -> Classification:
        spec = self._original.model.spec
        return fit(self._prepared, spec.model_copy(update={"seed": (spec.seed + step) % 2**32}))
