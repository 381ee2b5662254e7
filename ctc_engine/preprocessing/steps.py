"""The steps from a stored map to a prepared one. Each applies, inverts and saves itself.

No step touches the field, which may fill the memory. Each changes a `Formula`, and the kernels work that out
one tile at a time. So any number of steps costs one pass.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ctc_engine.data import dates
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.specs.classification import Anomaly


class Days(NamedTuple):
    dates: np.ndarray
    calendar: str


class Formula(NamedTuple):
    """A prepared day is `stored * scale - terms[day] @ maps`. The first term is 1 on every day."""

    scale: np.ndarray
    terms: np.ndarray
    maps: np.ndarray

    @classmethod
    def unchanged(cls, days: int, points: int) -> Self:
        return cls(np.ones(points), np.ones((days, 1)), np.zeros((1, points)))

    def less(self, constant: np.ndarray) -> Self:
        return self._replace(maps=np.vstack([self.maps[0] + constant, self.maps[1:]]))

    def times(self, factor: np.ndarray | float) -> Self:
        return self._replace(scale=self.scale * factor, maps=self.maps * factor)


class Step(ABC):
    @abstractmethod
    def apply(self, formula: Formula, days: Days) -> Formula: ...

    @abstractmethod
    def invert(self, means: np.ndarray, days: Days, shares: np.ndarray) -> np.ndarray:
        """Mean maps as they were before this step. `shares` is days by maps: each day's weight in each."""

    def saved(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Its settings and its arrays, which together are its constructor's arguments."""
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return {name: value for name, value in vars(self).items() if name not in arrays}, arrays


@dataclass(frozen=True, eq=False)
class Climatology(Step):
    """Remove the climate of the reference days."""

    anomaly: Anomaly
    maps: np.ndarray
    """A constant map, then for `seasonal` the cosines' and the sines' of the harmonics."""
    reference: np.ndarray
    """The times of year of the days that it was fitted to."""

    def apply(self, formula: Formula, days: Days) -> Formula:
        scale, terms, maps = formula.less(self.maps[0])
        return Formula(scale, np.hstack([terms, self.terms(days)[:, 1:]]), np.vstack([maps, self.maps[1:]]))

    def invert(self, means: np.ndarray, days: Days, shares: np.ndarray) -> np.ndarray:
        return means + shares.T @ self.terms(days) @ self.maps

    def terms(self, days: Days) -> np.ndarray:
        return annual_cycle.terms(*days, len(self.maps) // 2)

    def holds_on(self, days: Days) -> np.ndarray:
        """Harmonics say nothing of a time of year that lies far from every reference day."""
        if self.anomaly != "seasonal":
            return np.ones(len(days.dates), bool)
        times, which = np.unique(dates.year_fraction(*days), return_inverse=True)
        return np.take(annual_cycle.near(times, self.reference).any(axis=1), which)


@dataclass(frozen=True, eq=False)
class Centring(Step):
    """Remove what is left of the training days' mean. No distance changes, and sums keep their digits."""

    centre: np.ndarray

    def apply(self, formula: Formula, days: Days) -> Formula:
        return formula.less(self.centre)

    def invert(self, means: np.ndarray, days: Days, shares: np.ndarray) -> np.ndarray:
        return means + self.centre


@dataclass(frozen=True, eq=False)
class Weighting(Step):
    """Scale each point, so that a Euclidean distance is a weighted root mean square."""

    weights: np.ndarray
    """They sum to one, and are zero where the point is masked."""

    def apply(self, formula: Formula, days: Days) -> Formula:
        return formula.times(np.sqrt(self.weights))

    def invert(self, means: np.ndarray, days: Days, shares: np.ndarray) -> np.ndarray:
        return means / np.sqrt(np.where(self.weights > 0, self.weights, np.nan))


@dataclass(frozen=True, eq=False)
class Balancing(Step):
    """Give one of several variables, or one day of a sequence, its share of the variance."""

    share: float = 1
    factor: float = 1
    """It makes this variable's anomalies as large as the first one's."""

    def apply(self, formula: Formula, days: Days) -> Formula:
        return formula.times(self.gain)

    def invert(self, means: np.ndarray, days: Days, shares: np.ndarray) -> np.ndarray:
        return means / self.gain

    @property
    def gain(self) -> float:
        return self.share**0.5 * self.factor


STEPS: dict[str, type[Step]] = {
    "climatology": Climatology,
    "centring": Centring,
    "weighting": Weighting,
    "balancing": Balancing,
}
"""In the order in which they apply, under the names that `Normals` and `model.nc` give them."""
