"""Whether days have enough of the area, and the neighbours that they need."""

from collections.abc import Sequence

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics import parallel
from ctc_engine.numerics.kernels import frozen
from ctc_engine.numerics.parallel import kernel
from ctc_engine.specs.classification import Reach

LEAST_COVER = 0.9
"""The share of the area that a day needs in order to have a type."""


def cover(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of the weight that has data, on each of these days."""
    gaps, stored = np.empty(len(rows)), frozen(values)
    parallel.each(
        lambda some: _gaps(stored, rows[some], weights, gaps[some]), parallel.blocks(len(rows), 256)
    )
    return 1 - gaps / weights.sum()


@kernel
def _gaps(values: np.ndarray, rows: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    for day in range(len(rows)):
        stored, total = values[rows[day]], 0.0
        for point in range(len(stored)):
            total += 0.0 if stored[point] == stored[point] else weights[point]
        out[day] = total


def among(some: np.ndarray, days: np.ndarray, calendar: str, reach: Reach) -> np.ndarray:
    """How many of some dates lie within each day's reach, itself included."""
    held, numbers = np.sort(dates.ordinals(some, calendar)), dates.ordinals(days, calendar)
    return np.searchsorted(held, numbers + reach.ahead, "right") - np.searchsorted(held, numbers - reach.back)


def throughout(available: Sequence[np.ndarray], days: np.ndarray, calendar: str, reach: Reach) -> np.ndarray:
    """Which days have all of their reach among each variable's available dates."""
    return np.all([among(held, days, calendar, reach) > sum(reach) for held in available], axis=0)


def around(days: np.ndarray, calendar: str, reach: Reach) -> np.ndarray:
    """These days, and all within their reach."""
    if not any(reach):
        return days
    numbers = dates.ordinals(days, calendar)[:, None] + np.arange(-reach.back, reach.ahead + 1)
    return dates.from_ordinals(np.unique(numbers), calendar)
