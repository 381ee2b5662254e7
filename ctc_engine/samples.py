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

from ctc_engine import parallel
from ctc_engine.parallel import kernel

P = ParamSpec("P")
R = TypeVar("R")

TILE_DAYS = 128
TILE_POINTS = 1024


class Layer(NamedTuple):
    """Some columns of the matrix. Day i is `values[rows[i]] * scale - terms[i] @ maps`, and 0 where NaN."""

    values: np.ndarray
    rows: np.ndarray
    scale: np.ndarray
    terms: np.ndarray
    maps: np.ndarray


class Strip(NamedTuple):
    """Neighbouring points: where they start in their layer, and where they lie in the matrix."""

    layer: Layer
    start: int
    points: slice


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
    memory: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, array: np.ndarray) -> "Samples":
        """A small array as it stands, such as scores or loadings."""
        days, points = array.shape
        values = frozen(np.ascontiguousarray(array, np.float32))
        layer = Layer(values, np.arange(days), np.ones(points), np.ones((days, 1)), np.zeros((1, points)))
        return cls((layer,), np.ones(days), np.zeros(points))

    def __len__(self) -> int:
        return len(self.gain)

    @property
    def points(self) -> int:
        return len(self.offset)

    @cached_property
    def scale(self) -> np.ndarray:
        """The root of each point's weight. It is also the flat map of unit length."""
        return np.concatenate([layer.scale for layer in self.layers])

    def strips(self, width: int = TILE_POINTS) -> list[Strip]:
        strips, first = [], 0
        for layer in self.layers:
            for part in parallel.blocks(len(layer.scale), width):
                strips.append(Strip(layer, part.start, slice(first + part.start, first + part.stop)))
            first += len(layer.scale)
        return strips

    def tile(self, days: slice | np.ndarray, strip: Strip, dtype: DTypeLike) -> tuple[np.ndarray, np.ndarray]:
        """Part of the matrix, and each of its rows' sum of squares."""
        layer, gain = strip.layer, self.gain[days]
        out = np.empty((len(gain), strip.points.stop - strip.points.start), dtype)
        arrays = layer.values, layer.rows[days], layer.scale, layer.terms[days], layer.maps
        return out, _prepare(*arrays, gain, strip.start, out)

    def dense(self, days: slice | np.ndarray = slice(None), dtype: DTypeLike = np.float64) -> np.ndarray:
        return np.hstack([self.tile(days, strip, dtype)[0] for strip in self.strips(self.points)])

    def project(self, maps: np.ndarray, dtype: DTypeLike = np.float64) -> tuple[np.ndarray, np.ndarray]:
        """Each day's product with each map, and with itself. Tiles are `dtype`; their sum is float64."""
        pieces = [(strip, np.ascontiguousarray(maps[:, strip.points].T, dtype)) for strip in self.strips()]
        products, squares = np.zeros((len(self), len(maps))), np.zeros(len(self))

        def add(days: slice) -> None:
            for strip, piece in pieces:
                tile, tile_squares = self.tile(days, strip, dtype)
                products[days] += tile @ piece
                squares[days] += tile_squares

        parallel.each(add, self._day_blocks())
        return products, squares

    def combine(self, weights: np.ndarray, dtype: DTypeLike = np.float64) -> np.ndarray:
        """A map for each column of `weights`: the sum of the days, so weighted."""
        pieces = [(days, np.ascontiguousarray(weights[days].T, dtype)) for days in self._day_blocks()]
        maps = np.zeros((weights.shape[1], self.points))

        def add(strip: Strip) -> None:
            for days, piece in pieces:
                maps[:, strip.points] += piece @ self.tile(days, strip, dtype)[0]

        parallel.each(add, self.strips())
        return maps

    def sparse_combine(self, weights: np.ndarray, days: slice | np.ndarray = slice(None)) -> np.ndarray:
        """`combine` in float64, at a cost that follows the number of weights that are not zero."""
        weights = weights * self.gain[days, None]
        maps = [
            weighted_sums(layer.values, layer.rows[days], weights) * layer.scale
            - (weights.T @ layer.terms[days]) @ layer.maps
            for layer in self.layers
        ]
        return _without_nan(np.hstack(maps))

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

    @cached_property
    def moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each day's mean and standard deviation over the map, with the offset; and its product with that."""
        products, squares = self.project(np.stack([self.scale, self.offset]))
        mean = products[:, 0] + self.scale @ self.offset
        squares = squares + 2 * products[:, 1] + self.offset @ self.offset
        variance = squares - mean**2
        return mean, np.sqrt(np.where(variance > 1e-13 * squares, variance, 0)), products[:, 1]

    @cached_property
    def patterns(self) -> "Samples":
        """Each day standardised over its map, so that the product of two is their pattern correlation."""
        mean, spread, _ = self.moments
        layers = tuple(
            layer._replace(
                terms=np.column_stack([layer.terms, mean]),
                maps=np.vstack([layer.maps[0] - self.offset[points], layer.maps[1:], layer.scale]),
            )
            for layer, _, points in self.strips(self.points)
        )
        gain = np.divide(1, spread, out=np.zeros(len(self)), where=spread > 0)
        return replace(self, layers=layers, gain=gain, offset=np.zeros(self.points))

    def _day_blocks(self) -> list[slice]:
        return parallel.blocks(len(self), TILE_DAYS * max(1, TILE_POINTS // self.points))

    def _latest(self, name: str, key: np.ndarray, work: Callable[[], np.ndarray]) -> np.ndarray:
        """A fit often ends with the pass over the field that typing its days begins with; make it once."""
        if name not in self.memory or not np.array_equal(self.memory[name][0], key):
            self.memory[name] = key.copy(), frozen(work())
        return self.memory[name][1]


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view. Kernels then compile once for arrays and memory maps alike."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def weighted_sums(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights.T @ values[rows]` in float64, without the copy. NaN spreads only through non-zero weights."""
    weights = np.ascontiguousarray(weights, np.float64)
    width = max(2**15 // weights.shape[1], 512) if len(rows) > 32 else values.shape[1]
    strips = parallel.blocks(values.shape[1], width)
    return np.hstack(parallel.each(lambda s: _weighted_sums(values, rows, weights, s.start, s.stop), strips))


def _sizes(members: np.ndarray) -> np.ndarray:
    return np.maximum(members.sum(axis=0), 1)


def _without_nan(maps: np.ndarray) -> np.ndarray:
    np.copyto(maps, 0, where=np.isnan(maps))
    return maps


@kernel
def _weighted_sums(values: np.ndarray, rows: np.ndarray, weights: np.ndarray, start: int, stop: int) -> Any:
    sums = np.zeros((weights.shape[1], stop - start))
    for day in range(len(rows)):
        stored = values[rows[day], start:stop]
        for column in range(weights.shape[1]):
            weight, total = weights[day, column], sums[column]
            if weight != 0:
                for point in range(len(stored)):
                    total[point] += weight * stored[point]
    return sums


@kernel
def _prepare(
    values: np.ndarray,
    rows: np.ndarray,
    scale: np.ndarray,
    terms: np.ndarray,
    maps: np.ndarray,
    gain: np.ndarray,
    start: int,
    out: np.ndarray,
) -> np.ndarray:
    stop = start + out.shape[1]
    scale = scale[start:stop]
    squares, normal = np.empty(len(rows)), maps[0, start:stop].copy()
    for day in range(len(rows)):
        for term in range(1, terms.shape[1]):  # The first term is always 1.
            so_far = maps[0, start:stop] if term == 1 else normal
            factor, added = terms[day, term], maps[term, start:stop]
            for point in range(len(normal)):
                normal[point] = so_far[point] + factor * added[point]
        stored, prepared, day_gain, total = values[rows[day], start:stop], out[day], gain[day], 0.0
        for point in range(len(stored)):
            value = (stored[point] * scale[point] - normal[point]) * day_gain
            value = value if value == value else 0.0
            prepared[point] = value
            total += value * value
        squares[day] = total
    return squares
