"""The steps from a stored map to a prepared one. Each applies and saves itself.

Only a filter touches the field, which may fill the memory. Every other step changes a `Layer`'s formula, and
the kernels work that out one tile at a time. So any number of them costs one pass.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics.kernels import Layer
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.specs.classification import Anomaly


class Days(NamedTuple):
    dates: np.ndarray
    calendar: str

    @property
    def years(self) -> np.ndarray:
        """Time, on a scale that all calendars share."""
        return dates.years(self.dates) + dates.year_fraction(*self)


class Saved:
    def saved(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Its settings and its arrays, which together are its constructor's arguments."""
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return {name: value for name, value in vars(self).items() if name not in arrays}, arrays


class Step(Saved, ABC):
    @abstractmethod
    def apply(self, layer: Layer, days: Days) -> Layer: ...


@dataclass(frozen=True, eq=False)
class Climatology(Step):
    """Remove the climate of the reference days."""

    anomaly: Anomaly
    maps: np.ndarray
    """A constant map, then for `seasonal` the cosines' and the sines' of the harmonics."""
    reference: np.ndarray
    """The times of year of the days that it was fitted to."""

    def apply(self, layer: Layer, days: Days) -> Layer:
        return layer.less(self.maps[0]).less_terms(self.terms(days)[:, 1:], self.maps[1:])

    def terms(self, days: Days) -> np.ndarray:
        return annual_cycle.terms(*days, len(self.maps) // 2)

    def holds_on(self, days: Days) -> np.ndarray:
        """Harmonics say nothing of a time of year that lies far from every reference day."""
        if self.anomaly != "seasonal":
            return np.ones(len(days.dates), bool)
        times, which = np.unique(dates.year_fraction(*days), return_inverse=True)
        return np.take(annual_cycle.near(times, self.reference).any(axis=1), which)


@dataclass(frozen=True, eq=False)
class Trend(Step):
    """Remove a line in time, which runs on past the days that it was fitted to."""

    slope: np.ndarray | None = None
    """For each point, in the field's units a year."""
    middle: float = 0
    """The year in which it is zero."""

    def apply(self, layer: Layer, days: Days) -> Layer:
        return layer if self.slope is None else layer.less_terms(days.years - self.middle, self.slope)


@dataclass(frozen=True, eq=False)
class Centring(Step):
    """Remove what is left of the training days' mean. No distance changes, and sums keep their digits."""

    centre: np.ndarray

    def apply(self, layer: Layer, days: Days) -> Layer:
        return layer.less(self.centre)


@dataclass(frozen=True, eq=False)
class Weighting(Step):
    """Scale each point, so that a Euclidean distance is a weighted root mean square."""

    weights: np.ndarray
    """They sum to one, and are zero where the point is masked."""

    def apply(self, layer: Layer, days: Days) -> Layer:
        return layer.times(np.sqrt(self.weights))


@dataclass(frozen=True, eq=False)
class Balancing(Step):
    """Give one of several variables, or one day of a sequence, its share of the variance."""

    share: float = 1
    factor: float = 1
    """It makes this variable's anomalies as large as the first one's."""

    def apply(self, layer: Layer, days: Days) -> Layer:
        return layer.times(self.gain)

    @property
    def gain(self) -> float:
        return self.share**0.5 * self.factor
