"""Prepared days as a matrix that is never held whole.

The field may fill most of the memory, so anomalies and weights are applied to one cache-sized tile at
a time. The weights sum to one, so a Euclidean distance between rows is a weighted root mean square.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ctc_engine.numerics import kernels, parallel
from ctc_engine.numerics.kernels import TILE_POINTS, Layer, frozen

P = ParamSpec("P")
R = TypeVar("R")


class Strip(NamedTuple):
    """Neighbouring points: where they start in their layer, and where they lie in the matrix."""

    layer: Layer
    start: int
    points: slice

    @property
    def width(self) -> int:
        return self.points.stop - self.points.start


def remembered(function: Callable[Concatenate["Samples", P], R]) -> Callable[Concatenate["Samples", P], R]:
    """Work a result out once for these samples, so that the methods of a study share it."""

    @wraps(function)
    def recall(samples: "Samples", /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = (function, *args, *kwargs.items())
        if key not in samples.memory:
            samples.memory[key] = function(samples, *args, **kwargs)
        return samples.memory[key]

    return recall


@dataclass(frozen=True, eq=False)
class Samples:
    """Days by points, less the training days' mean. That mean is `offset`; only correlations feel it."""

    layers: tuple[Layer, ...]
    gain: np.ndarray
    """A factor on each day."""
    offset: np.ndarray
    flat: np.ndarray
    """The root of each point's weight, which is also the flat map of unit length."""
    memory: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, array: np.ndarray) -> "Samples":
        """A small array as it stands, such as scores or loadings."""
        return cls.of_layer(Layer.of(np.ascontiguousarray(array, np.float32)))

    @classmethod
    def of_layer(cls, layer: Layer) -> "Samples":
        points = len(layer.scale)
        return cls((layer,), np.ones(len(layer.rows)), np.zeros(points), np.full(points, points**-0.5))

    def __len__(self) -> int:
        return len(self.gain)

    @property
    def points(self) -> int:
        return len(self.offset)

    @property
    def rounding(self) -> float:
        """The most that taking the mean away may leave of a value that never changes."""
        return 1e-11 * max(np.abs(layer.maps).max() for layer in self.layers)

    @property
    def is_constant(self) -> bool:
        rounding = self.rounding
        return all(np.abs(self.dense(slice(day, day + 1))).max() <= rounding for day in range(len(self)))

    def on(self, days: np.ndarray) -> "Samples":
        return replace(self, layers=tuple(layer.on(days) for layer in self.layers), gain=self.gain[days])

    def strips(self, width: int = TILE_POINTS) -> list[Strip]:
        strips, first = [], 0
        for layer in self.layers:
            for part in parallel.blocks(len(layer.scale), width):
                strips.append(Strip(layer, part.start, slice(first + part.start, first + part.stop)))
            first += len(layer.scale)
        return strips

    def tile(self, days: slice | np.ndarray, strip: Strip, dtype: DTypeLike) -> tuple[np.ndarray, np.ndarray]:
        """Part of the matrix, and each of its rows' sum of squares."""
        days = self._indices[days]
        out, squares = np.empty((len(days), strip.width), dtype), np.zeros(len(days))
        kernels.fill(strip.layer, self.gain, days, strip.start, out, squares)
        return out, squares

    def dense(self, days: slice | np.ndarray = slice(None), dtype: DTypeLike = np.float64) -> np.ndarray:
        return _side_by_side([self.tile(days, strip, dtype)[0] for strip in self.strips(self.points)])

    def at(self, points: np.ndarray) -> "Samples":
        """A copy of only these points, which come layer by layer. Its correlations are over them alone."""

        def part(layer: Layer, own: np.ndarray) -> Layer:
            stored = kernels.gathered(layer.values, layer.rows, own)
            scale, maps = layer.scale[own], layer.maps.take(own, axis=1)
            return layer._replace(values=frozen(stored), rows=self._indices, scale=scale, maps=maps)

        owned = [
            (layer, points[(points >= span.start) & (points < span.stop)] - span.start)
            for layer, _, span in self.strips(self.points)
        ]
        layers = tuple(part(layer, own) for layer, own in owned if len(own))
        flat = self.flat[points]
        return Samples(layers, self.gain, self.offset[points], flat / (np.linalg.norm(flat) or 1))

    def project(
        self, maps: np.ndarray, dtype: DTypeLike = np.float64, days: slice | np.ndarray = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each day's product with each map, and with itself. Tiles are `dtype`; their sum is float64."""
        padded = np.pad(maps.astype(dtype), [(0, -len(maps) % kernels.MAPS_AT_ONCE), (0, 0)])
        pieces = [
            (whole.layer, np.ascontiguousarray(padded[:, whole.points])) for whole in self.strips(self.points)
        ]
        rows = self._indices[days]
        products, squares = np.zeros((len(rows), len(padded))), np.zeros(len(rows))

        def add(block: slice) -> None:
            for layer, piece in pieces:
                kernels.project(layer, self.gain, rows[block], piece, products[block], squares[block])

        parallel.each(add, parallel.blocks(len(rows), max(128, 2**18 // self.points)))
        return products[:, : len(maps)], squares

    def combine(self, weights: np.ndarray, dtype: DTypeLike = np.float64) -> np.ndarray:
        """A map for each column of `weights`: the sum of the days, so weighted."""
        weights = np.ascontiguousarray(weights, dtype)

        def add(strip: Strip) -> np.ndarray:
            return kernels.combine(strip.layer, self.gain, weights, strip.start, strip.width)

        return np.hstack(parallel.each(add, self.strips(2 * TILE_POINTS)))

    def sparse_combine(self, weights: np.ndarray, days: slice | np.ndarray = slice(None)) -> np.ndarray:
        """`combine` in float64, at a cost that follows the number of weights that are not zero."""
        weights, maps = weights * self.gain[days, None], []
        for layer in self.layers:
            maps.append(
                kernels.weighted_sums(layer.values, layer.rows[days], weights * layer.factors[days, None])
            )
            kernels.prepare_sums(layer, weights.T @ layer.terms[days], maps[-1])
        return _side_by_side(maps)

    def centroids(self, labels: np.ndarray, k: int) -> np.ndarray:
        """Each type's mean day; zero for a type without days."""
        members = labels[:, None] == np.arange(k)
        return self._latest("centroids", members, lambda: self.sparse_combine(members / _sizes(members)))

    def products(self, maps: np.ndarray) -> np.ndarray:
        """Each day's product with each map, in float64."""
        return self._latest("products", maps, lambda: self.project(maps)[0])

    def squared_distances(self, centres: np.ndarray) -> np.ndarray:
        """From each day to each centre, over the full field and in float64."""

        def measure() -> np.ndarray:
            products, squares = self.project(centres)
            return np.maximum(squares[:, None] - 2 * products + np.square(centres).sum(axis=1), 0)

        return self._latest("distances", centres, measure)

    def squares_within(self, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Each day's squared distance to its own centre alone."""
        if "distances" in self.memory and np.array_equal(self.memory["distances"][0], centres):
            return self.squared_distances(centres)[self._indices, labels]
        squares, order = np.zeros(len(self)), np.argsort(labels, kind="stable")

        def add(block: slice) -> None:
            days = order[block]
            for layer, _, points in self.strips(self.points):
                squares[days] += kernels.squares_from(layer, self.gain, days, centres, points.start, labels)

        parallel.each(add, parallel.blocks(len(self), max(128, 2**18 // self.points)))
        return squares

    @cached_property
    def moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each day's mean and standard deviation over the map, with the offset; and its product with that."""
        products, squares = self.project(np.stack([self.flat, self.offset]))
        mean = products[:, 0] + self.flat @ self.offset
        squares = squares + 2 * products[:, 1] + self.offset @ self.offset
        variance = squares - mean**2
        return mean, np.sqrt(np.where(variance > 1e-13 * squares, variance, 0)), products[:, 1]

    @cached_property
    def patterns(self) -> "Samples":
        """Each day standardised over its map, so that the product of two is their pattern correlation."""
        mean, spread, _ = self.moments
        layers = tuple(
            layer.less(-self.offset[points]).less_terms(mean, self.flat[points])
            for layer, _, points in self.strips(self.points)
        )
        gain = np.divide(1, spread, out=np.zeros(len(self)), where=spread > 0)
        return replace(self, layers=layers, gain=gain, offset=np.zeros(self.points))

    def less(self, mean: np.ndarray) -> "Samples":
        """With this map taken from every day."""
        term = np.divide(1, self.gain, out=np.zeros(len(self)), where=self.gain > 0)
        layers = tuple(layer.less_terms(term, mean[points]) for layer, _, points in self.strips(self.points))
        return replace(self, layers=layers)

    @cached_property
    def _indices(self) -> np.ndarray:
        return np.arange(len(self))

    def _latest(self, name: str, key: np.ndarray, work: Callable[[], np.ndarray]) -> np.ndarray:
        """A fit often ends with the pass over the field that typing its days begins with; make it once."""
        if name not in self.memory or not np.array_equal(self.memory[name][0], key):
            self.memory[name] = key.copy(), frozen(work())
        return self.memory[name][1]


def _sizes(members: np.ndarray) -> np.ndarray:
    return np.maximum(members.sum(axis=0), 1)


def _side_by_side(parts: list[np.ndarray]) -> np.ndarray:
    return np.hstack(parts) if len(parts) > 1 else parts[0]
