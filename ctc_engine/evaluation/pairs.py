"""The metrics that compare days two by two: EDR, silhouette, distance ratio and PCR.

They are worked out from the days' products, and each day's own length in the full field.
One pass over tiles of distances scores every catalogue, and the whole table is never held.
"""

import numpy as np

from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.correlations import Factors
from ctc_engine.numerics.parallel import kernel
from ctc_engine.numerics.products import Products

_TILE = 256


def distance_metrics(days: Products, labels: np.ndarray) -> dict[str, np.ndarray]:
    """For each row of `labels`."""
    labels, squares = np.ascontiguousarray(labels, np.int16), days.squares.astype(np.float32)
    sizes = np.array([np.bincount(row, minlength=labels.max() + 1) for row in labels])

    def measure(block: slice) -> np.ndarray:
        sums = np.zeros((*sizes.shape, block.stop - block.start))
        for others in parallel.blocks(len(squares), 2 * _TILE):
            _add_distances(days.tile(others, block), squares, labels, others.start, block.start, sums)
        return _totals(sums, labels, sizes, block.start)

    totals = parallel.each(measure, parallel.blocks(len(squares), _TILE))
    edr, silhouette, inside, outside = np.sum(totals, axis=0)
    together = (sizes * (sizes - 1)).sum(axis=1)
    apart = len(squares) * (len(squares) - 1) - together
    return {
        "edr": edr / len(squares),
        "silhouette": silhouette / len(squares),
        "distance_ratio": ratio(ratio(inside, together), ratio(outside, apart)),
    }


def pcr(days: Products, factors: Factors, labels: np.ndarray) -> np.ndarray:
    """China eq. 14. A correlation is a product, so the sum over a type is one product with the type's sum."""
    left, right, gain = factors
    itself = gain**2 * (days.diagonal + (left * right).sum(axis=1))

    def within(row: np.ndarray) -> np.ndarray:
        """The sum of each day's correlations with its type's days."""
        sums = np.column_stack([np.bincount(row, gain * column) for column in right.T])
        return gain * (days.with_own_type(row, gain) + (left * sums[row]).sum(axis=1))

    def score(row: np.ndarray) -> float:
        size, own = np.bincount(row)[row], within(row)
        inside, outside = ratio(own - itself, size - 1), ratio(everyone - own, len(row) - size)
        return np.where(size > 1, 1 - ratio(1 - inside, 1 - outside), 0).mean()

    everyone = within(np.zeros(len(gain), np.int64))
    return np.array(parallel.each(score, list(labels.astype(np.int64))))


@kernel
def _totals(sums: np.ndarray, labels: np.ndarray, sizes: np.ndarray, start: int) -> np.ndarray:
    """Over these days and for each catalogue: the EDR and silhouette terms, and distances in and out."""
    totals = np.zeros((4, len(labels)))
    for catalogue in range(len(labels)):
        for day in range(start, start + sums.shape[2]):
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
                totals[0, catalogue] += 1 - within / (outside / (labels.shape[1] - size))  # China eq. 13.
                totals[1, catalogue] += (nearest - within) / max(nearest, within)
    return totals


@kernel
def _add_distances(
    tile: np.ndarray, squares: np.ndarray, labels: np.ndarray, first: int, start: int, sums: np.ndarray
) -> None:
    """`tile` has the products of the days from `first` on with those from `start` on, and is overwritten.

    `sums` is catalogues by types by the latter: the sum of distances to the type's days.
    """
    own_squares, partial = squares[start : start + tile.shape[1]], np.zeros(sums.shape[1:], np.float32)
    for other in range(len(tile)):
        row, square = tile[other], squares[first + other]
        for day in range(len(row)):
            row[day] = np.sqrt(max(square + own_squares[day] - row[day] - row[day], np.float32(0)))
        if 0 <= first + other - start < len(row):
            row[first + other - start] = 0
    for catalogue in range(len(labels)):
        for other in range(len(tile)):
            its = np.uint16(labels[catalogue, first + other])
            for day in range(tile.shape[1]):
                partial[its, day] += tile[other, day]
        for label in range(len(partial)):
            for day in range(tile.shape[1]):
                sums[catalogue, label, day] += partial[label, day]
                partial[label, day] = 0
