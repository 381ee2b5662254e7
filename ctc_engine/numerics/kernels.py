"""The kernels that pass over the stored field, preparing it one cache-sized tile at a time."""

from typing import NamedTuple, Self

import numpy as np

from ctc_engine.numerics import parallel
from ctc_engine.numerics.parallel import kernel

TILE_POINTS = 1024
MAPS_AT_ONCE = 3


class Layer(NamedTuple):
    """One map a day. Day i is `values[rows[i]] * scale * factors[i] - terms[i] @ maps`, and 0 where NaN.

    The first term is 1 on every day.
    """

    values: np.ndarray
    rows: np.ndarray
    scale: np.ndarray
    factors: np.ndarray
    terms: np.ndarray
    maps: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        days, points = values.shape
        terms, maps = np.ones((days, 1)), np.zeros((1, points))
        return cls(frozen(values), np.arange(days), np.ones(points), np.ones(days), terms, maps)

    def on(self, days: np.ndarray) -> Self:
        return self._replace(rows=self.rows[days], factors=self.factors[days], terms=self.terms[days])

    def less(self, constant: np.ndarray) -> Self:
        return self._replace(maps=np.vstack([self.maps[0] + constant, self.maps[1:]]))

    def less_terms(self, terms: np.ndarray, maps: np.ndarray) -> Self:
        return self._replace(terms=np.column_stack([self.terms, terms]), maps=np.vstack([self.maps, maps]))

    def times(self, factor: np.ndarray | float) -> Self:
        return self._replace(scale=self.scale * factor, maps=self.maps * factor)

    def times_daily(self, factors: np.ndarray) -> Self:
        used = self.maps.any(axis=1)
        bare = self._replace(factors=self.factors * factors, terms=self.terms[:, :1], maps=self.maps[:1] * 0)
        return bare.less_terms(np.compress(used, self.terms, axis=1) * factors[:, None], self.maps[used])


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view. Kernels then compile once for arrays and memory maps alike."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def weighted_sums(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights.T @ values[rows]` in float64, without the copy. NaN spreads only through non-zero weights."""
    # Days of one group then follow each other, and are added four at a time to a sum that stays in the cache.
    order = np.argsort((weights != 0).argmax(axis=1), kind="stable")
    values, rows, weights = frozen(values), rows[order], np.ascontiguousarray(weights[order], np.float64)
    sums = np.zeros((weights.shape[1], values.shape[1]))
    sums_a_day = int(np.count_nonzero(weights)) // max(len(rows), 1)
    width = max(2**15 // max(sums_a_day, 8), 512) if len(rows) > 64 else 2**30
    strips = parallel.blocks(values.shape[1], width)
    parallel.each(lambda strip: _add_weighted(values, rows, weights, strip.start, strip.stop, sums), strips)
    return sums


@kernel
def _add_weighted(
    values: np.ndarray, rows: np.ndarray, weights: np.ndarray, start: int, stop: int, sums: np.ndarray
) -> None:
    """Four days in one sweep where all count, as they do in a climatology."""
    for first in range(0, len(rows), 4):
        some = rows[first : first + 4]
        for column in range(len(sums)):
            own, total = weights[first : first + 4, column], sums[column, start:stop]
            if len(own) == 4 and own[0] * own[1] * own[2] * own[3] != 0:
                _add_four(values, some, own, start, total)
            else:
                for day in range(len(own)):
                    if own[day] != 0:
                        weight, stored = own[day], values[some[day], start:stop]
                        for point in range(len(total)):
                            total[point] += weight * stored[point]


@kernel
def _add_four(
    values: np.ndarray, rows: np.ndarray, weights: np.ndarray, start: int, total: np.ndarray
) -> None:
    a, b, c, d, stop = weights[0], weights[1], weights[2], weights[3], start + len(total)
    w, x = values[rows[0], start:stop], values[rows[1], start:stop]
    y, z = values[rows[2], start:stop], values[rows[3], start:stop]
    for point in range(len(total)):
        total[point] += a * w[point] + b * x[point] + c * y[point] + d * z[point]


@kernel
def prepare_sums(layer: Layer, terms: np.ndarray, sums: np.ndarray) -> None:
    """Turn sums of stored days into the same sums of prepared days, given the sums of their terms."""
    scale = layer.scale
    for row in range(len(sums)):
        total = sums[row]
        for point in range(len(total)):
            total[point] = total[point] * scale[point] if scale[point] else 0.0
        for term in range(terms.shape[1]):
            factor, normal = terms[row, term], layer.maps[term]
            for point in range(len(total)):
                total[point] -= factor * normal[point]


@kernel
def fill(
    layer: Layer, gain: np.ndarray, days: np.ndarray, start: int, out: np.ndarray, squares: np.ndarray
) -> None:
    """Write these days from point `start` on, and add to their sums of squares."""
    values, rows, scale, factors, terms, maps = layer
    stop = start + out.shape[1]
    scale, constant, cycle = scale[start:stop], maps[0, start:stop], np.empty(out.shape[1])
    for index, day in enumerate(days):
        normal = constant  # The first term is always 1.
        for term in range(1, terms.shape[1], 3):
            _add_terms(terms[day, term : term + 3], maps[term : term + 3], start, normal, cycle)
            normal = cycle
        stored, prepared, total = values[rows[day], start:stop], out[index], 0.0
        factor, day_gain = factors[day], gain[day]
        for point in range(len(stored)):
            value = (stored[point] * scale[point] * factor - normal[point]) * day_gain
            value = value if value == value else 0.0
            prepared[point] = value
            total += value * value
        squares[index] += total


@kernel
def _add_terms(
    factors: np.ndarray, maps: np.ndarray, start: int, normal: np.ndarray, out: np.ndarray
) -> None:
    """Up to three in one pass."""
    last, stop = len(factors) - 1, start + len(out)
    a, b, c = factors[0], factors[min(1, last)] * (last > 0), factors[last] * (last > 1)
    x, y, z = maps[0, start:stop], maps[min(1, last), start:stop], maps[last, start:stop]
    for point in range(len(out)):
        out[point] = normal[point] + a * x[point] + b * y[point] + c * z[point]


@kernel
def project(
    layer: Layer,
    gain: np.ndarray,
    days: np.ndarray,
    maps: np.ndarray,
    products: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Add these days' products with the maps. For so few maps, BLAS spends more on copying than on sums."""
    for first in range(0, len(days), 16):
        some = days[first : first + 16]
        sums, whole = np.zeros((16, len(maps))), np.zeros((16, min(TILE_POINTS, maps.shape[1])), maps.dtype)
        for start in range(0, maps.shape[1], TILE_POINTS):
            width = min(TILE_POINTS, maps.shape[1] - start)
            tile = whole if width == whole.shape[1] else np.zeros((16, width), maps.dtype)
            fill(layer, gain, some, start, tile, squares[first:])
            for column in range(0, len(maps), MAPS_AT_ONCE):
                for row in range(0, len(some), 4):
                    _add_products(tile, row, maps, column, start, sums)
        for row in range(len(some)):
            for column in range(len(maps)):
                products[first + row, column] += sums[row, column]


@kernel
def _add_products(tile: np.ndarray, i: int, maps: np.ndarray, j: int, start: int, sums: np.ndarray) -> None:
    """Four days by three maps, whose twelve sums stay in registers."""
    a, b, c, d, stop = tile[i], tile[i + 1], tile[i + 2], tile[i + 3], start + tile.shape[1]
    x, y, z = maps[j, start:stop], maps[j + 1, start:stop], maps[j + 2, start:stop]
    ax = ay = az = bx = by = bz = cx = cy = cz = dx = dy = dz = tile.dtype.type(0)
    for p in range(len(a)):
        ax, ay, az = ax + a[p] * x[p], ay + a[p] * y[p], az + a[p] * z[p]
        bx, by, bz = bx + b[p] * x[p], by + b[p] * y[p], bz + b[p] * z[p]
        cx, cy, cz = cx + c[p] * x[p], cy + c[p] * y[p], cz + c[p] * z[p]
        dx, dy, dz = dx + d[p] * x[p], dy + d[p] * y[p], dz + d[p] * z[p]
    for place, total in enumerate((ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz)):
        sums[i + place // 3, j + place % 3] += total


@kernel
def combine(layer: Layer, gain: np.ndarray, weights: np.ndarray, start: int, width: int) -> np.ndarray:
    """For `width` points from `start`: the sums of all days, weighted by each column."""
    days, columns = weights.shape
    padded = np.zeros((days + 4, columns + MAPS_AT_ONCE), weights.dtype)
    padded[:days, :columns] = weights
    maps, recent = np.zeros((columns, width)), np.zeros((padded.shape[1], width), weights.dtype)
    tile, squares = np.zeros((4, width), weights.dtype), np.zeros(4)
    for first in range(0, days, 4):
        fill(layer, gain, np.arange(first, min(first + 4, days)), start, tile, squares)
        for column in range(0, columns, MAPS_AT_ONCE):
            _add_days(tile, padded, first, column, recent)
        if first % 256 == 0 or first + 4 >= days:  # Long sums are kept in float64.
            for column in range(columns):
                for point in range(width):
                    maps[column, point] += recent[column, point]
                    recent[column, point] = 0
    return maps


@kernel
def _add_days(tile: np.ndarray, w: np.ndarray, i: int, j: int, maps: np.ndarray) -> None:
    """Four days into three maps, whose twelve weights stay in registers."""
    a, b, c, d, x, y, z = tile[0], tile[1], tile[2], tile[3], maps[j], maps[j + 1], maps[j + 2]
    ax, bx, cx, dx = w[i, j], w[i + 1, j], w[i + 2, j], w[i + 3, j]
    ay, by, cy, dy = w[i, j + 1], w[i + 1, j + 1], w[i + 2, j + 1], w[i + 3, j + 1]
    az, bz, cz, dz = w[i, j + 2], w[i + 1, j + 2], w[i + 2, j + 2], w[i + 3, j + 2]
    for p in range(len(a)):
        ap, bp, cp, dp = a[p], b[p], c[p], d[p]
        x[p] += ax * ap + bx * bp + cx * cp + dx * dp
        y[p] += ay * ap + by * bp + cy * cp + dy * dp
        z[p] += az * ap + bz * bp + cz * cp + dz * dp


@kernel
def squares_from(
    layer: Layer, gain: np.ndarray, days: np.ndarray, centres: np.ndarray, first: int, labels: np.ndarray
) -> np.ndarray:
    """Each day's squared distance to its label's centre, in which this layer begins at `first`."""
    squares, row = np.zeros(len(days)), np.empty((1, len(layer.scale)))
    for index, day in enumerate(days):
        fill(layer, gain, days[index : index + 1], 0, row, np.zeros(1))
        prepared, centre, total = row[0], centres[labels[day], first : first + row.size], 0.0
        for point in range(len(prepared)):
            total += (prepared[point] - centre[point]) ** 2
        squares[index] = total
    return squares


def gathered(values: np.ndarray, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """`values[np.ix_(rows, points)]`, several times as fast."""
    values, out = frozen(values), np.empty((len(rows), len(points)), np.float32)
    blocks = parallel.blocks(len(rows), 2**18 // len(points) + 1)
    parallel.each(lambda days: _gather(values, rows[days], points, out[days]), blocks)
    return out


@kernel
def _gather(values: np.ndarray, rows: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    for day in range(len(rows)):
        stored = values[rows[day]]
        for point in range(len(points)):
            out[day, point] = stored[np.uint64(points[point])]
