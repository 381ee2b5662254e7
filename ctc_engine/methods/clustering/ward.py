"""Ward's minimum-variance tree (China 2.2.2), exactly as on the full field.

Two clusters that are each other's cheapest partner are merged in Ward's tree, whatever else happens
first. So each round finds partners and merges all such pairs, and no table of all distances is needed.
A partner is sought on short scores, confirmed within bounds on the fine ones, and measured on the full
field only where the bounds of two rivals overlap.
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
    """Step 3: the k clusters that remain when the k - 1 dearest merges are left undone."""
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
        short = low_rank.holding(samples, low_rank.SEARCH).scores.copy()
    fine = low_rank.fine(samples)
    # Step 1: each day is a cluster.
    residual = np.sqrt(fine.residuals + ROUNDING * fine.squares)
    clusters = Clusters(np.ones(len(samples)), fine.scores.copy(), residual, ROUNDING * np.sqrt(fine.squares))
    members = list(np.arange(len(samples))[:, None])
    live = unsure = np.arange(len(samples))
    partner = np.empty(len(samples), np.int64)
    merges = []
    while len(live) > 1:
        # Step 2.
        done = 1 - 0.55 * len(live) / len(samples)
        with progress.stage("", done, done):
            partner[unsure] = _cheapest_partners(samples, clusters, members, short, unsure, live)
        kept = live[(partner[partner[live]] == live) & (live < partner[live])]
        gone = partner[kept]
        for a, b in zip(kept.tolist(), gone.tolist(), strict=True):
            merges.append(Merge(members[a], members[b], *_merge(clusters, short, a, b)))
            members[a] = np.concatenate([members[a], members[b]])
        live = live[~np.isin(live, gone)]
        # Merging two others never makes a cheaper partner. Only tied costs can leave a round without a pair.
        unsure = live[np.isin(partner[live], np.concatenate([kept, gone]))] if len(kept) else live
    return merges


def _cheapest_partners(
    samples: Samples,
    clusters: Clusters,
    members: list[np.ndarray],
    short: np.ndarray,
    unsure: np.ndarray,
    live: np.ndarray,
) -> np.ndarray:
    rivals = short[live]
    squares = np.einsum("ij,ij->i", rivals, rivals) * np.float32(1 - 10 * ROUNDING)
    sizes = clusters.size[live].astype(np.float32)

    def search(block: slice) -> list[int]:
        seekers = unsure[block]
        places = np.searchsorted(live, seekers)
        shortlists = _shortlists(clusters, live, places, short[seekers] @ rivals.T, squares, sizes)
        return [
            found[_exact_costs(samples, members[seeker], [members[rival] for rival in found]).argmin()]
            if len(found) > 1
            else found[0]
            for seeker, found in zip(seekers, shortlists, strict=True)
        ]

    return np.concatenate(parallel.each(search, parallel.blocks(len(unsure), min(64, len(unsure) // 4 + 1))))


def _exact_costs(samples: Samples, days: np.ndarray, rivals: list[np.ndarray]) -> np.ndarray:
    """Eq. 6 on the full field, in float64."""

    def centre(days: np.ndarray) -> np.ndarray:
        return samples.sparse_combine(np.full((len(days), 1), 1 / len(days)), days)[0]

    own = centre(days)
    gaps = ((len(rival), own - centre(rival)) for rival in rivals)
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
    live: np.ndarray,
    places: np.ndarray,
    products: np.ndarray,
    squares: np.ndarray,
    sizes: np.ndarray,
) -> list[np.ndarray]:
    """For the cluster at each place in `live`, all that may be its cheapest partner, in rising order."""
    shortlists = []
    found, lows = np.empty(len(live), np.int64), np.empty(len(live))
    for seeker, place in enumerate(places):
        floors, size, square = products[seeker], sizes[place], squares[place]
        for rival in range(len(live)):
            squared = square + squares[rival] - floors[rival] - floors[rival]
            floors[rival] = max(squared, np.float32(0)) * size * sizes[rival] / (size + sizes[rival])
        floors[place] = np.inf
        ceiling, count = _cost_bounds(clusters, live[place], live[_least(floors)])[1], 0
        for rival in range(len(live)):
            if floors[rival] <= ceiling:
                lows[count], high = _cost_bounds(clusters, live[place], live[rival])
                found[count], ceiling = live[rival], min(ceiling, high)
                count += 1
        shortlists.append(found[:count][lows[:count] <= ceiling])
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
def _merge(clusters: Clusters, short: np.ndarray, a: int, b: int) -> tuple[float, float]:
    """Take b into a, and give the bounds of its cost."""
    bounds = _cost_bounds(clusters, a, b)
    share = clusters.size[b] / (clusters.size[a] + clusters.size[b])
    for centres in (clusters.centre, short):
        for dimension in range(centres.shape[1]):
            centres[a, dimension] += share * (centres[b, dimension] - centres[a, dimension])
    for lengths in (clusters.residual, clusters.slack):
        lengths[a] += share * (lengths[b] - lengths[a])
    clusters.size[a] += clusters.size[b]
    return bounds
