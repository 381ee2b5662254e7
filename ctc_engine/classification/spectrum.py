"""The variance that each EOF holds, and how well the days fix it.

References
----------
North, G. R. et al. (1982). Sampling errors in the estimation of empirical orthogonal functions.
    Monthly Weather Review 110, 699-706.
"""

import numpy as np

from ctc_engine.data import dates
from ctc_engine.methods.protocol import Rule
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.classification import Eof
from ctc_engine.specs.methods import AnyMethod, Gmm

_MOST_EOFS, _MOST_LAGS = 50, 60


def axes_of(method: AnyMethod, rule: Rule, of_pca: np.ndarray | None) -> np.ndarray | None:
    """The EOFs that a method was given, or that a mixture took for itself."""
    return rule["axes"] if of_pca is None and isinstance(method, Gmm) else of_pca


def spectrum(prepared: Prepared, method: AnyMethod, rule: Rule, squares: float) -> list[Eof] | None:
    """`squares` is the prepared days' whole sum of squares."""
    if (axes := axes_of(method, rule, prepared.axes)) is None:
        return None
    scores = prepared.maps.products(axes) if prepared.axes is None else prepared.samples.dense()
    scores = scores[:, :_MOST_EOFS] - scores[:, :_MOST_EOFS].mean(axis=0, dtype=float)
    shares = np.square(scores).sum(axis=0) / squares
    errors = shares * np.sqrt(2 / effective_days(scores, dates.ordinals(prepared.dates, prepared.calendar)))
    return [
        Eof(share=one, error=two, sd=sd)
        for one, two, sd in zip(shares, errors, scores.std(axis=0), strict=True)
    ]


def effective_days(scores: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """For each centred column, the independent days that would fix its variance as well as these do.

    That is n / (1 + 2 sum(r^2)) over the lags. Red noise is not assumed, as a filtered series is none.
    """
    standard, pairs = scores / scores.std(axis=0), np.full(scores.shape[1], float(len(scores)))
    for lag in range(1, min(_MOST_LAGS, len(scores) // 10) + 1):
        _, early, late = np.intersect1d(numbers + lag, numbers, assume_unique=True, return_indices=True)
        if len(early):
            pairs += 2 * np.square(np.einsum("ij,ij->j", standard[early], standard[late])) / len(early)
    return len(scores) ** 2 / pairs
