"""The jackknife over whole years, and the interval of a difference.

EDR and its like compare days in pairs. A year that is drawn twice would be paired with itself, at no
distance, so years are left out in turn instead.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics import resampling

_WHOLE = 0.6
"""The share of the usual year's days that a year needs in order to stand alone."""


@dataclass(frozen=True, eq=False)
class Folds:
    """The years of a record. A short one, such as a last December, goes with the year before it."""

    years: np.ndarray

    @classmethod
    def of(cls, days: np.ndarray) -> "Folds":
        years = resampling.Years.of(days)
        return cls(years.numbers[years.sizes >= _WHOLE * np.median(years.sizes)])

    def __len__(self) -> int:
        return len(self.years)

    def index(self, days: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.years[1:], dates.season_years(days), side="right")

    def worth(self, days: np.ndarray) -> float:
        """How many equal years these days are worth."""
        return float(resampling.effective(np.bincount(self.index(days))))

    def totals(
        self, days: np.ndarray, cells: np.ndarray | int, size: int, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """The days' weights, summed in each of `size` cells: over all years, then without each."""
        sums = np.bincount(self.index(days) * size + cells, weights, len(self) * size)
        return without_each(sums.reshape(-1, size))


def without_each(sums: np.ndarray) -> np.ndarray:
    """From sums by year, along the first axis: their total, and then the total without each."""
    whole = sums.sum(axis=0, keepdims=True)
    return np.concatenate([whole, whole - sums])


def enough(years: float) -> bool:
    return round(years) >= resampling.LEAST_YEARS


class Noise(NamedTuple):
    """Of one classification on one criterion. Only the spread of each array counts."""

    without_year: np.ndarray
    years: float
    seeds: np.ndarray
    """Its value in fits that differ in their random starts alone. Empty if the method has none."""


def margin(first: Noise, second: Noise) -> float:
    """Half the 95% interval of their difference. The years are paired, and the seeds are independent."""
    change = first.without_year - second.without_year
    change, years = change[np.isfinite(change)], min(first.years, second.years)
    parts = [((len(change) - 1) * change.var(), years - 1)]
    for one in first, second:
        if len(seeds := one.seeds[np.isfinite(one.seeds)]) > 1:
            parts.append((seeds.var(ddof=1), len(seeds) - 1))
    variances, freedoms = np.array(parts).T
    if not (total := variances.sum()):
        return 0
    freedom = 1 / np.sum((variances / total) ** 2 / freedoms)  # Welch and Satterthwaite.
    return float(resampling.student(max(freedom, 1)) * np.sqrt(total))
