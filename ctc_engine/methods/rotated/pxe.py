"""Extreme scores: days that score high on one rotated EOF (S-mode component) alone seed the types.

References
----------
Esteban, P., Jones, P. D., Martin-Vide, J. and Mases, M. (2005). Atmospheric circulation patterns related to
    heavy snowfall days in Andorra, Pyrenees. International Journal of Climatology 25, 319-329.
    doi:10.1002/joc.1103.
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule
from ctc_engine.methods.rotated import _rotation
from ctc_engine.numerics import eofs
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Pxe

_EXTREME, _ORDINARY = 2, 1
"""Standard deviations: a seed day is beyond the first on one EOF, and within the second on the rest."""


def fit(spec: Pxe, prepared: Prepared, seed: int) -> Fit:
    patterns, days = prepared.maps.patterns, len(prepared.maps)
    mean = patterns.sparse_combine(np.full((days, 1), 1 / days))[0]
    with progress.stage("", 0.1, 0.9):
        found = eofs.leading(patterns.less(mean), spec.k // 2)
    if not len(found.axes):
        raise InputError(
            "no_variation", "The maps have no pattern that varies from day to day. Widen the region."
        )
    spread = found.scores.std(axis=0, ddof=1)
    loadings = (found.axes * spread[:, None])[:, prepared.maps.flat > 0]
    rotation = _rotation.varimax(loadings / np.linalg.norm(loadings, axis=0).clip(1e-12))
    projector = rotation.T @ (found.axes / spread[:, None])
    rule = {"projector": projector, "origin": projector @ mean}

    scores = _scores(rule, prepared)
    alone = (np.abs(scores) > _ORDINARY).sum(axis=1) == 1
    groups = [scores[alone & (sign * column > _EXTREME)] for column in scores.T for sign in (1, -1)]
    seeds = [group.mean(axis=0) for group in groups if len(group)]
    if len(seeds) < 2:
        raise InputError(
            "too_many_types",
            f"With {spec.k // 2} components, under two have a day that is extreme on them alone. "
            "Lower k, or select more days.",
        )
    return Fit(rule | {"seeds": np.array(seeds)})


def misfit(spec: Pxe, rule: Rule, prepared: Prepared) -> np.ndarray:
    return scipy.spatial.distance.cdist(_scores(rule, prepared), rule["seeds"])


def _scores(rule: Rule, prepared: Prepared) -> np.ndarray:
    """Rotated, and of unit variance on the training days."""
    return prepared.maps.patterns.products(rule["projector"]) - rule["origin"]
