"""The metrics that compare days two by two: EDR, silhouette, distance ratio and PCR.

They are worked out on the reduced scores, with each day's residual taken as orthogonal to all others.
One pass over tiles of distances scores every catalogue, and the whole table is never held.
"""

import numpy as np

from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.correlations import Factors
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.numerics.parallel import kernel

_TILE = 256


def distance_metrics(samples: Samples, days: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    """For each row of `labels`, on these days."""
    scores, squares = low_rank.holding(samples, low_rank.NEARLY_ALL)
    scores, squares = scores if len(days) == len(scores) else scores[days], squares[days].astype(np.float32)
    labels = np.ascontiguousarray(labels, np.int16)
    sizes = np.array([np.bincount(row, minlength=labels.max() + 1) for row in labels])
    blocks = parallel.blocks(len(days), _TILE)
    totals = parallel.each(
        lambda block: _totals(scores, squares, labels, sizes, block.start, block.stop), blocks
    )
    edr, silhouette, inside, outside = np.sum(totals, axis=0)
    together = (sizes * (sizes - 1)).sum(axis=1)
    apart = len(days) * (len(days) - 1) - together
    return {
        "edr": edr / len(days),
        "silhouette": silhouette / len(days),
        "distance_ratio": ratio(ratio(inside, together), ratio(outside, apart)),
    }


def pcr(factors: Factors, days: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """China eq. 14. A correlation is a product, so the sum over a type is one product with the type's sum."""
    scores, left, right, gain, _, itself = factors
    sides, itself = ((scores, scores), (left, right)), itself[days]

    def within(row: np.ndarray) -> np.ndarray:
        """The sum of each day's correlations with its type's days."""
        members = np.eye(row.max() + 1)[row] * gain[days, None]
        sums = ((ours, weighted_sums(theirs, days, members)) for ours, theirs in sides)
        return gain[days] * sum(_own_products(ours, days, theirs, row) for ours, theirs in sums)

    def score(row: np.ndarray) -> float:
        size, own = np.bincount(row)[row], within(row)
        inside, outside = ratio(own - itself, size - 1), ratio(everyone - own, len(row) - size)
        return np.where(size > 1, 1 - ratio(1 - inside, 1 - outside), 0).mean()

    everyone = within(np.zeros(len(days), np.int64))
    return np.array(parallel.each(score, list(labels.astype(np.int64))))


@kernel
def _own_products(values: np.ndarray, days: np.ndarray, sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    products = np.empty(len(days))
    for index, day in enumerate(days):
        row, own, total = values[day], sums[labels[index]], 0.0
        for dimension in range(len(row)):
            total += row[dimension] * own[dimension]
        products[index] = total
    return products


@kernel
def _totals(
    scores: np.ndarray, squares: np.ndarray, labels: np.ndarray, sizes: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """Over these days and for each catalogue: the EDR and silhouette terms, and distances in and out."""
    sums = _distance_sums(scores, squares, labels, sizes.shape[1], start, stop)
    totals = np.zeros((4, len(labels)))
    for catalogue in range(len(labels)):
        for day in range(start, stop):
            own = labels[catalogue, day]
            size, inside = sizes[catalogue, own], sums[catalogue, own, day - start]
            outside, nearest = 0.0, np.inf
            for other in range(sizes.shape[1]):
                if other != own and sizes[catalogue, other]:
                    outside += sums[catalogue, other, day - start]
                    nearest = min(nearest, sums[catalogue, other, day - start] / sizes[catalogue, other])
            totals[2, catalogue] += inside
            totals[3, catalogue] += outside
            if size > 1:
                within = inside / (size - 1)
                totals[0, catalogue] += 1 - within / (outside / (len(scores) - size))  # China eq. 13.
                totals[1, catalogue] += (nearest - within) / max(nearest, within)
    return totals


@kernel
def _distance_sums(
    scores: np.ndarray, squares: np.ndarray, labels: np.ndarray, k: int, start: int, stop: int
) -> np.ndarray:
    """Catalogues by types by these days: the sum of distances to the type's days."""
    sums, partial = np.zeros((len(labels), k, stop - start)), np.zeros((k, stop - start), np.float32)
    own_squares = squares[start:stop]
    for first in range(0, len(scores), _TILE):
        tile = scores[first : first + _TILE] @ scores[start:stop].T
        for other in range(len(tile)):
            row, square = tile[other], squares[first + other]
            for day in range(len(row)):
                row[day] = np.sqrt(max(square + own_squares[day] - row[day] - row[day], np.float32(0)))
            if first == start:
                row[other] = 0
        for catalogue in range(len(labels)):
            for other in range(len(tile)):
                its = np.uint16(labels[catalogue, first + other])
                for day in range(tile.shape[1]):
                    partial[its, day] += tile[other, day]
            for label in range(k):
                for day in range(tile.shape[1]):
                    sums[catalogue, label, day] += partial[label, day]
                    partial[label, day] = 0
    return sums
