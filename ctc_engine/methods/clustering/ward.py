"""Ward's minimum-variance tree, exactly as on the full field.

The cost of a merge is the rise in the within-cluster sum of squares, and a cluster's nearest neighbour is
the one that costs least. Reciprocal nearest neighbours are merged in Ward's tree, whatever else happens
first. So each round merges all such pairs, and no matrix of all distances is needed.
A neighbour is sought on search scores, confirmed within bounds on the fine ones, and measured on the full
field only where the bounds of two candidates overlap. For a rough field, a table of all products takes the
place of both kinds of score.

References
----------
Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. Journal of the American
    Statistical Association 58(301), 236-244. doi:10.1080/01621459.1963.10500845.
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. Steps and equations are numbered as in its
    section 2.2.2.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import _partners
from ctc_engine.methods.clustering._partners import Clusters
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.numerics import low_rank, parallel, products
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.numerics.low_rank import ROUNDING
from ctc_engine.numerics.products import NO_TABLE, Products
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Ward

_SEARCH_SHARE = 0.98

misfit = to_centres


class Merge(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    low: float
    high: float
    """The rise in variance lies from `low` to `high`."""


def fit(spec: Ward, prepared: Prepared, seed: int) -> Fit:
    with progress.stage("", 0, 0.85):
        labels = partition(prepared.samples, spec.k)
    return Fit({"centres": prepared.samples.centroids(labels, spec.k)}, labels)


def partition(samples: Samples, k: int) -> np.ndarray:
    """Step 3: the k clusters that remain when the tree is cut below its k - 1 costliest merges."""
    merges = _tree(samples)
    low, high = np.array([(merge.low, merge.high) for merge in merges]).T
    cost = (low + high) / 2
    if k < len(samples):
        near_the_cut = (low <= np.sort(high)[-k]) & (high >= np.sort(low)[-(k - 1)])
        for index in np.flatnonzero(near_the_cut).tolist():
            cost[index] = _exact_cost(samples, merges[index].left, merges[index].right)
    undone = set(np.argsort(cost, kind="stable")[len(merges) - (k - 1) :].tolist())
    first_day = np.arange(len(samples))
    for index, merge in enumerate(merges):
        if index not in undone:
            first_day[merge.right] = merge.left[0]
    return np.unique(first_day, return_inverse=True)[1]


@remembered
def _tree(samples: Samples) -> list[Merge]:
    with progress.stage("", 0, 0.45):
        forest = _Forest(samples)  # Step 1: each day is a cluster.
    pending, neighbour, merges = forest.active, np.empty(len(samples), np.int64), []
    while len(active := forest.active) > 1:
        # Step 2.
        done = 1 - 0.55 * len(active) / len(samples)
        with progress.stage("", done, done):
            neighbour[pending] = forest.nearest_neighbours(pending)
        kept = active[(neighbour[neighbour[active]] == active) & (active < neighbour[active])]
        absorbed = neighbour[kept]
        merges += forest.merge(kept, absorbed)
        # Merging two others never makes a nearer neighbour. Only tied costs can leave a round without a pair.
        stale = np.isin(neighbour[forest.active], np.concatenate([kept, absorbed]))
        pending = forest.active[stale] if len(kept) else active
    return merges


class _Forest:
    def __init__(self, samples: Samples) -> None:
        fine = low_rank.fine(samples)
        if products.bounds_suffice(fine):
            days = Products(fine.scores, NO_TABLE, fine.squares)
            search = low_rank.holding(samples, _SEARCH_SHARE).scores
        else:
            search = (days := products.exact(samples)).scores
        self._samples, self._clusters, self._search = samples, Clusters.of(days), search.copy()
        self._members = list(np.arange(len(samples))[:, None])
        self._measured: dict[tuple[int, ...], float] = {}
        self.active = np.arange(len(samples))

    def merge(self, kept: np.ndarray, absorbed: np.ndarray) -> list[Merge]:
        merges, members, pairs = [], self._members, list(zip(kept.tolist(), absorbed.tolist(), strict=True))
        costs = np.array([self._measured.get(self._key(*pair), 0.0) for pair in pairs])
        bounds = _partners.merge(self._clusters, self._search, self.active, kept, absorbed, costs)
        for (a, b), (low, high) in zip(pairs, bounds.tolist(), strict=True):
            merges.append(Merge(members[a], members[b], low, high))
            members[a] = np.concatenate([members[a], members[b]])
        self.active = self.active[~np.isin(self.active, absorbed)]
        return merges

    def nearest_neighbours(self, pending: np.ndarray) -> np.ndarray:
        clusters, active, table = self._clusters, self.active, self._clusters.table
        candidates, sizes = self._search[active], clusters.size[active].astype(np.float32)
        squares = table[active, active] if table.size else np.einsum("ij,ij->i", candidates, candidates)
        squares -= 10 * ROUNDING * clusters.length[active] ** 2

        def search(block: slice) -> list[int]:
            queries = pending[block]
            tile = table[queries].take(active, axis=1) if table.size else self._search[queries] @ candidates.T
            lists = _partners.shortlists(
                clusters, active, np.searchsorted(active, queries), tile, squares, sizes
            )
            return [
                self._nearest(query, found, lows) if len(found) > 1 else found[0]
                for query, (found, lows) in parallel.until_abandoned(zip(queries, lists, strict=True))
            ]

        return np.concatenate(
            parallel.each(search, parallel.blocks(len(pending), min(64, len(pending) // 4 + 1)))
        )

    def _nearest(self, query: int, found: np.ndarray, lows: np.ndarray) -> int:
        """Of those that the bounds leave in question. Each that is measured may rule the later ones out."""
        best = np.inf, 0
        for low, candidate in sorted(zip(lows.tolist(), found.tolist(), strict=True)):
            if low > best[0]:
                break
            if (key := self._key(query, candidate)) not in self._measured:
                self._measured[key] = _exact_cost(
                    self._samples, self._members[query], self._members[candidate]
                )
            best = min(best, (self._measured[key], candidate))
        return best[1]

    def _key(self, *pair: int) -> tuple[int, ...]:
        a, b = sorted(pair)
        return a, len(self._members[a]), b, len(self._members[b])


def _exact_cost(samples: Samples, first: np.ndarray, second: np.ndarray) -> float:
    """Eq. 6 on the full field, in float64."""
    first, second = sorted([first, second], key=lambda days: days[0])
    weights = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
    (gap,) = samples.sparse_combine(weights[:, None], np.concatenate([first, second]))
    return len(first) * len(second) / (len(first) + len(second)) * (gap @ gap)
