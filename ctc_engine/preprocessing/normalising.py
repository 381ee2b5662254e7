"""Steps that even out the anomalies' size. They keep its usual value, so distances keep the field's units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics import kernels, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.kernels import Layer
from ctc_engine.numerics.parallel import kernel
from ctc_engine.preprocessing.annual_cycle import SAME_SEASON
from ctc_engine.preprocessing.steps import Days, Step
from ctc_engine.specs.classification import Normalise

_TIMES = 365
_STRIP = 512
_STILL = 1e-6
"""A standard deviation under this share of the usual one is rounding, and is not magnified."""


@dataclass(frozen=True, eq=False)
class Normalising(Step):
    by_time: np.ndarray | None = None
    """For `seasonal`: the factor on each day of the year."""
    by_point: np.ndarray | None = None
    """For `point`: each one's factor."""
    size: float | None = None
    """For `map`: the standard deviation that each is given."""
    mean: np.ndarray | None = None
    """For `map`: what a missing point is taken to be."""
    weights: np.ndarray | None = None

    @classmethod
    def learnt(cls, kind: Normalise, layer: Layer, days: Days, weights: np.ndarray) -> Self:
        if kind == "seasonal":
            times, spreads = _through_the_year(layer, _time_of_year(days), weights)
            spread = np.interp(np.arange(_TIMES), times, spreads, period=_TIMES)
            return cls(by_time=_inverse(spread, spreads.mean()))
        if kind == "point":
            spread = np.sqrt(_variances(layer))
            return cls(by_point=_inverse(spread, weights @ spread))
        if kind == "map":
            mean = mean_of(layer, weights)
            return cls(size=float(_moments(layer, mean, weights)[1].mean()), mean=mean, weights=weights)
        return cls()

    @property
    def is_neutral(self) -> bool:
        return all(value is None for value in vars(self).values())

    def apply(self, layer: Layer, days: Days) -> Layer:
        if self.by_time is not None:
            return layer.times_daily(self.by_time[_time_of_year(days)])
        if self.by_point is not None:
            return layer.times(self.by_point)
        if self.size is not None and self.mean is not None and self.weights is not None:
            level, spread = _moments(layer, self.mean, self.weights)
            return layer.less_terms(level, np.ones(len(self.mean))).times_daily(_inverse(spread, self.size))
        return layer


def mean_of(layer: Layer, weights: np.ndarray) -> np.ndarray:
    """The mean of days that lack only masked points, and zero at those."""
    unmasked = Samples.of_layer(layer.times(weights > 0))
    return unmasked.centroids(np.zeros(len(unmasked), np.int64), 1)[0].copy()


def _moments(layer: Layer, mean: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each map's own mean and standard deviation."""
    flat = np.sqrt(weights)
    return replace(Samples.of_layer(layer.less(mean).times(flat)), offset=mean * flat, flat=flat).moments[:2]


def _inverse(spread: np.ndarray, usual: float) -> np.ndarray:
    return np.divide(usual, spread, out=np.zeros(len(spread)), where=spread > _STILL * usual)


def _time_of_year(days: Days) -> np.ndarray:
    return (dates.year_fraction(*days) * _TIMES).astype(np.int64)


def _through_the_year(layer: Layer, times: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each time of year that has days: the area's mean of the points' standard deviations near it."""
    held = np.unique(times)

    def part(points: slice) -> np.ndarray:
        return (
            np.sqrt(_variances_at(layer, times, _TIMES, SAME_SEASON, points.start, points.stop)[held])
            @ weights[points]
        )

    return held, np.sum(parallel.each(part, parallel.blocks(len(weights), _STRIP)), axis=0)


def _variances(layer: Layer) -> np.ndarray:
    """Each point's, over all the days."""
    times, strips = np.zeros(len(layer.rows), np.int64), parallel.blocks(len(layer.scale), _STRIP)
    return np.hstack(parallel.each(lambda s: _variances_at(layer, times, 1, 0, s.start, s.stop)[0], strips))


@kernel
def _variances_at(
    layer: Layer, times: np.ndarray, count: int, within: int, start: int, stop: int
) -> np.ndarray:
    """For each of `count` times round a cycle, these points' variances over the days within so many of it."""
    sums, squares, days = np.zeros((count, stop - start)), np.zeros((count, stop - start)), np.zeros(count)
    tile, gain, order = np.empty((16, stop - start)), np.ones(len(times)), np.argsort(times, kind="mergesort")
    for first in range(0, len(times), 16):
        some = order[first : first + 16]
        kernels.fill(layer, gain, some, start, tile, np.zeros(16))
        for row, day in enumerate(some):
            values, total, square = tile[row], sums[times[day]], squares[times[day]]
            days[times[day]] += 1
            for point in range(len(values)):
                total[point] += values[point]
                square[point] += values[point] ** 2
    variances, total, square, n = np.zeros_like(sums), np.zeros(stop - start), np.zeros(stop - start), 0.0
    for time in range(-2 * within, count):
        enters, leaves = (time + within) % count, (time - within) % count
        total, square, n = total + sums[enters], square + squares[enters], n + days[enters]
        if time >= 0:
            variances[time] = np.maximum(square / max(n, 1) - (total / max(n, 1)) ** 2, 0)
            total, square, n = total - sums[leaves], square - squares[leaves], n - days[leaves]
    return variances
