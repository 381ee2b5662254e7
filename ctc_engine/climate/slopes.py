"""Sen's slope, and the Mann-Kendall test. They equal SciPy's `theilslopes` and `kendalltau`.

Those take a millisecond for each series and a second to import, which a server would pay in its answers.
"""

from functools import cache, lru_cache, partial, reduce
from math import erfc, nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ctc_engine.numerics.resampling import LEAST_YEARS, LEVEL

_MOST_FOR_EXACT = 33
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)
_pairs = lru_cache(4)(partial(np.triu_indices, k=1))


class Slope(NamedTuple):
    slope: float = nan
    low: float = nan
    high: float = nan
    p: float = nan
    tau: float = nan


def sen(times: np.ndarray, values: np.ndarray) -> Slope:
    """The times rise, and may have gaps. Values that are too few, or all the same, have no test."""
    if (n := len(values)) < 2:
        return Slope()
    earlier, later = _pairs(n)
    slopes = np.sort((values[later] - values[earlier]) / (times[later] - times[earlier]))
    count = len(slopes)
    median = (slopes[count // 2] + slopes[(count - 1) // 2]) / 2
    falls, rises = np.searchsorted(slopes, 0), count - np.searchsorted(slopes, 0, "right")
    if n < LEAST_YEARS or not falls + rises:
        return Slope(median)
    ties = np.unique(values, return_counts=True)[1]
    spread = sqrt((n * (n - 1) * (2 * n + 5) - (ties * (ties - 1) * (2 * ties + 5)).sum()) / 18)
    if falls + rises == count and n <= _MOST_FOR_EXACT:
        p = min(2 * _at_most(n)[min(falls, rises)], 1)
    else:
        p = erfc(abs(rises - falls) / spread / sqrt(2))
    low, high = round((count - _Z * spread) / 2) - 1, round((count + _Z * spread) / 2)
    tau = (rises - falls) / sqrt(count * (rises + falls))
    return Slope(median, slopes[max(low, 0)], slopes[min(high, count - 1)], p, tau)


@cache
def _at_most(n: int) -> np.ndarray:
    """The chance that n values in random order have at most so many falling pairs."""
    return np.cumsum(reduce(np.convolve, (np.full(place, 1 / place) for place in range(1, n + 1))))
