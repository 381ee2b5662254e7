"""Ward's minimum-variance tree, exactly as on the full field.

The cost of a merge is the rise in the within-cluster sum of squares, and a cluster's nearest neighbour is
the one that costs least. Reciprocal nearest neighbours are merged in Ward's tree, whatever else happens
first. So each round merges all such pairs, and no matrix of all distances is needed.
A neighbour is sought on search scores, confirmed within bounds on the fine ones, and measured on the full
field only where the bounds of two candidates overlap.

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
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.numerics.low_rank import ROUNDING
from ctc_engine.numerics.parallel import kernel
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Ward

misfit = to_centres


class Merge(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    low: float
    high: float
    """The rise in variance lies from `low` to `high`."""


class Clusters(NamedTuple):
    """A row for each day. A cluster lives in the row of its first day."""

    size: np.ndarray
    centre: np.ndarray
    """In fine scores."""
    residual: np.ndarray
    """At least the length of what `centre` leaves out."""
    slack: np.ndarray
    """At least the rounding error of `centre`."""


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
            cost[index] = _exact_costs(samples, merges[index].left, [merges[index].right])[0]
    undone = set(np.argsort(cost, kind="stable")[len(merges) - (k - 1) :].tolist())
    first_day = np.arange(len(samples))
    for index, merge in enumerate(merges):
        if index not in undone:
            first_day[merge.right] = merge.left[0]
    return np.unique(first_day, return_inverse=True)[1]


@remembered
def _tree(samples: Samples) -> list[Merge]:
    with progress.stage("", 0, 0.45):
        search_scores = low_rank.holding(samples, low_rank.SEARCH).scores.copy()
    fine = low_rank.fine(samples)
    # Step 1: each day is a cluster.
    residual = np.sqrt(fine.residuals + ROUNDING * fine.squares)
    clusters = Clusters(np.ones(len(samples)), fine.scores.copy(), residual, ROUNDING * np.sqrt(fine.squares))
    members = list(np.arange(len(samples))[:, None])
    active = pending = np.arange(len(samples))
    neighbour = np.empty(len(samples), np.int64)
    merges = []
    while len(active) > 1:
        # Step 2.
        done = 1 - 0.55 * len(active) / len(samples)
        with progress.stage("", done, done):
            neighbour[pending] = _nearest_neighbours(
                samples, clusters, members, search_scores, pending, active
            )
        kept = active[(neighbour[neighbour[active]] == active) & (active < neighbour[active])]
        absorbed = neighbour[kept]
        for a, b in zip(kept.tolist(), absorbed.tolist(), strict=True):
            merges.append(Merge(members[a], members[b], *_merge(clusters, search_scores, a, b)))
            members[a] = np.concatenate([members[a], members[b]])
        active = active[~np.isin(active, absorbed)]
        # Merging two others never makes a nearer neighbour. Only tied costs can leave a round without a pair.
        pending = (
            active[np.isin(neighbour[active], np.concatenate([kept, absorbed]))] if len(kept) else active
        )
    return merges


def _nearest_neighbours(
    samples: Samples,
    clusters: Clusters,
    members: list[np.ndarray],
    search_scores: np.ndarray,
    pending: np.ndarray,
    active: np.ndarray,
) -> np.ndarray:
    candidates = search_scores[active]
    squares = np.einsum("ij,ij->i", candidates, candidates) * np.float32(1 - 10 * ROUNDING)
    sizes = clusters.size[active].astype(np.float32)

    def search(block: slice) -> list[int]:
        queries = pending[block]
        places = np.searchsorted(active, queries)
        shortlists = _shortlists(
            clusters, active, places, search_scores[queries] @ candidates.T, squares, sizes
        )
        return [
            found[_exact_costs(samples, members[query], [members[candidate] for candidate in found]).argmin()]
            if len(found) > 1
            else found[0]
            for query, found in zip(queries, shortlists, strict=True)
        ]

    return np.concatenate(
        parallel.each(search, parallel.blocks(len(pending), min(64, len(pending) // 4 + 1)))
    )


def _exact_costs(samples: Samples, days: np.ndarray, candidates: list[np.ndarray]) -> np.ndarray:
    """Eq. 6 on the full field, in float64."""

    def centre(days: np.ndarray) -> np.ndarray:
        return samples.sparse_combine(np.full((len(days), 1), 1 / len(days)), days)[0]

    own = centre(days)
    gaps = ((len(candidate), own - centre(candidate)) for candidate in candidates)
    return np.array([len(days) * size / (len(days) + size) * (gap @ gap) for size, gap in gaps])


@kernel
def _cost_bounds(clusters: Clusters, a: int, b: int) -> tuple[float, float]:
    """Eq. 6, from below and from above."""
    first, second, squared = clusters.centre[a], clusters.centre[b], 0.0
    for dimension in range(len(first)):
        squared += np.float64(first[dimension] - second[dimension]) ** 2
    slack = clusters.slack[a] + clusters.slack[b]
    near = max(np.sqrt(squared) - slack, 0.0)
    far = np.sqrt(squared + (clusters.residual[a] + clusters.residual[b]) ** 2) + slack
    weight = clusters.size[a] * clusters.size[b] / (clusters.size[a] + clusters.size[b])
    return weight * near**2, weight * far**2


@kernel
def _shortlists(
    clusters: Clusters,
    active: np.ndarray,
    places: np.ndarray,
    products: np.ndarray,
    squares: np.ndarray,
    sizes: np.ndarray,
) -> list[np.ndarray]:
    """For the cluster at each place in `active`, all that may be its nearest neighbour, in rising order."""
    shortlists = []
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
        shortlists.append(found[:count][lows[:count] <= upper_bound])
    return shortlists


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
def _merge(clusters: Clusters, search_scores: np.ndarray, a: int, b: int) -> tuple[float, float]:
    """Take b into a, and give the bounds of its cost."""
    bounds = _cost_bounds(clusters, a, b)
    share = clusters.size[b] / (clusters.size[a] + clusters.size[b])
    for centres in (clusters.centre, search_scores):
        for dimension in range(centres.shape[1]):
            centres[a, dimension] += share * (centres[b, dimension] - centres[a, dimension])
    for lengths in (clusters.residual, clusters.slack):
        lengths[a] += share * (lengths[b] - lengths[a])
    clusters.size[a] += clusters.size[b]
    return bounds
