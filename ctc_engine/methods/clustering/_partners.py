"""Kernels for Ward's tree: bounds on the cost of a merge, and the partners that those leave in question."""

from typing import NamedTuple

import numpy as np

from ctc_engine.numerics.low_rank import ROUNDING
from ctc_engine.numerics.parallel import kernel
from ctc_engine.numerics.products import Products


class Clusters(NamedTuple):
    """A row for each day. A cluster lives in the row of its first day."""

    size: np.ndarray
    length: np.ndarray
    """The mean length of its days, to which rounding errors are relative."""
    residual: np.ndarray
    """At least the length of what its centre leaves out."""
    table: np.ndarray
    """The products of their centres. If it is empty, they are those of scores:"""
    days: np.ndarray
    merged: np.ndarray
    slot: np.ndarray
    """A cluster of several days has its centre in this row of `merged`."""

    @classmethod
    def of(cls, days: Products) -> "Clusters":
        count, width = days.scores.shape
        residual = np.sqrt(days.residuals + ROUNDING * days.squares)
        merged, slot = np.empty((count // 2, width), np.float32), np.full(count, -1)
        return cls(
            np.ones(count), np.sqrt(days.squares), residual, days.table.copy(), days.scores, merged, slot
        )


@kernel
def _centre(clusters: Clusters, a: int) -> np.ndarray:
    return clusters.days[a] if clusters.size[a] == 1 else clusters.merged[clusters.slot[a]]


@kernel
def _squared_gap(clusters: Clusters, a: int, b: int) -> float:
    first, second, squared = _centre(clusters, a), _centre(clusters, b), 0.0
    for dimension in range(len(first)):
        squared += np.float64(first[dimension] - second[dimension]) ** 2
    return squared


@kernel
def _cost_bounds(clusters: Clusters, a: int, b: int) -> tuple[float, float]:
    """Eq. 6, from below and from above."""
    weight = clusters.size[a] * clusters.size[b] / (clusters.size[a] + clusters.size[b])
    lengths, table = clusters.length[a] + clusters.length[b], clusters.table
    if len(table):
        squared = np.float64(table[a, a]) + table[b, b] - 2.0 * table[a, b]
        error = ROUNDING * lengths**2 / 2
        return weight * max(squared - error, 0.0), weight * (squared + error)
    squared = _squared_gap(clusters, a, b)
    near = max(np.sqrt(squared) - ROUNDING * lengths, 0.0)
    far = np.sqrt(squared + (clusters.residual[a] + clusters.residual[b]) ** 2) + ROUNDING * lengths
    return weight * near**2, weight * far**2


@kernel
def shortlists(
    clusters: Clusters,
    active: np.ndarray,
    places: np.ndarray,
    products: np.ndarray,
    squares: np.ndarray,
    sizes: np.ndarray,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the cluster at each place in `active`: all that may be its nearest, and their least costs."""
    lists = []
    found, lows = np.empty(len(active), np.int64), np.empty(len(active))
    for query, place in enumerate(places):
        lower_bounds, size, square = products[query], sizes[place], squares[place]
        for candidate in range(len(active)):
            squared = square + squares[candidate] - lower_bounds[candidate] - lower_bounds[candidate]
            lower_bounds[candidate] = (
                max(squared, np.float32(0)) * size * sizes[candidate] / (size + sizes[candidate])
            )
        lower_bounds[place] = np.inf
        upper_bound, count = _cost_bounds(clusters, active[place], active[_least(lower_bounds)])[1], 0
        for candidate in range(len(active)):
            if lower_bounds[candidate] <= upper_bound:
                lows[count], high = _cost_bounds(clusters, active[place], active[candidate])
                found[count], upper_bound = active[candidate], min(upper_bound, high)
                count += 1
        kept = lows[:count] <= upper_bound
        lists.append((found[:count][kept], lows[:count][kept]))
    return lists


@kernel
def _least(values: np.ndarray) -> int:
    """`argmin` of float32 that are not negative. Their bits sort alike, and an integer minimum vectorises."""
    bits = values.view(np.int32)
    least = bits[0]
    for index in range(len(bits)):
        least = min(least, bits[index])
    index = 0
    while bits[index] != least:
        index += 1
    return index


@kernel
def merge(
    clusters: Clusters,
    search: np.ndarray,
    active: np.ndarray,
    kept: np.ndarray,
    absorbed: np.ndarray,
    costs: np.ndarray,
) -> np.ndarray:
    """Merge these pairs, and give the bounds of their costs. `costs` has those measured, and otherwise 0."""
    bounds, spare = np.empty((len(kept), 2)), clusters.slot.max() + 1
    for pair, (a, b) in enumerate(zip(kept, absorbed)):  # noqa: B905  numba's zip has no `strict`.
        bounds[pair, 0], bounds[pair, 1] = _cost_bounds(clusters, a, b)
        _absorb(clusters, search, active, a, b, spare, costs[pair])
        spare += clusters.size[a] == 2
    return bounds


@kernel
def _absorb(
    clusters: Clusters, search: np.ndarray, active: np.ndarray, a: int, b: int, spare: int, cost: float
) -> None:
    """Two single days take the slot `spare`. A true cost tells how far the two residuals cancel."""
    size, table = clusters.size, clusters.table
    share = size[b] / (size[a] + size[b])
    first, second = clusters.residual[a], clusters.residual[b]
    held = (np.sqrt(_squared_gap(clusters, a, b)) + ROUNDING * (clusters.length[a] + clusters.length[b])) ** 2
    apart = max(cost / (size[a] * share) - held, (first - second) ** 2)
    clusters.residual[a] = np.sqrt(
        max((1 - share) * first**2 + share * second**2 - share * (1 - share) * apart, 0)
    )
    slot = clusters.slot[a] if size[a] > 1 else clusters.slot[b] if size[b] > 1 else spare
    _blend(_centre(clusters, a), _centre(clusters, b), share, clusters.merged[slot])
    _blend(search[a], search[b], share, search[a])
    if len(table):
        _blend(table[a], table[b], share, table[a])
        table[a, a] += share * (table[a, b] - table[a, a])
        for other in active:
            table[other, a] = table[a, other]
    clusters.length[a] += share * (clusters.length[b] - clusters.length[a])
    size[a], clusters.slot[a] = size[a] + size[b], slot


@kernel
def _blend(first: np.ndarray, second: np.ndarray, share: float, out: np.ndarray) -> None:
    for dimension in range(len(out)):
        out[dimension] = first[dimension] + share * (second[dimension] - first[dimension])
