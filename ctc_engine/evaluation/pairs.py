"""The metrics that compare days two by two: EDR, silhouette, distance ratio and PCR.

They are worked out from the days' products, and each day's own length in the full field.
One pass over tiles of distances scores every catalogue, and the whole table is never held.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.correlations import Factors
from ctc_engine.numerics.parallel import kernel
from ctc_engine.numerics.products import Products

_TILE = 256
_MOST_SUMS = 2**22


class Jackknife(NamedTuple):
    """Catalogues to score without each year in turn."""

    labels: np.ndarray
    years: np.ndarray
    """Each day's, from 0."""
    folds: int
    factors: Factors


def distance_metrics(days: Products, labels: np.ndarray) -> dict[str, np.ndarray]:
    """For each row of `labels`."""
    return with_jackknife(days, labels, None)[0]


def with_jackknife(
    days: Products, labels: np.ndarray, asked: Jackknife | None
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """`distance_metrics`; and from the same tiles those and PCR, as left-out years by catalogues."""
    labels, squares = np.ascontiguousarray(labels, np.int16), days.squares.astype(np.float32)
    sizes, years = _sizes(labels, labels.max() + 1), _ByYear(asked) if asked else None

    def measure(block: slice) -> tuple[np.ndarray, np.ndarray]:
        sums = np.zeros((*sizes.shape, block.stop - block.start))
        by_year = years.zeros(block) if years else np.empty(0)
        for others in parallel.blocks(len(squares), 2 * _TILE):
            tile = days.tile(others, block)
            if years:
                years.add(years.unlikeness(tile, others, block), others, by_year[1])
            _add_distances(tile, squares, labels, others.start, block.start, sums)
            if years:
                years.add(tile, others, by_year[0])
        counted = np.ones(sums.shape[2], bool)
        return _totals(sums, labels, sizes, block.start, counted), years.totals(
            by_year, block
        ) if years else by_year

    width = int(np.clip(_MOST_SUMS // years.sizes.size, 16, _TILE)) if years else _TILE
    whole, without = (
        np.sum(part, axis=0)
        for part in zip(*parallel.each(measure, parallel.blocks(len(squares), width)), strict=True)
    )
    if not years:
        return _from_totals(whole, sizes), {}
    by_distance, by_pattern = (_from_totals(part.swapaxes(0, 1), years.sizes) for part in without)
    return _from_totals(whole, sizes), by_distance | {"pcr": by_pattern["edr"]}


def _sizes(labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([np.bincount(row, minlength=k) for row in labels])


def _from_totals(totals: np.ndarray, sizes: np.ndarray) -> dict[str, np.ndarray]:
    edr, silhouette, inside, outside = totals
    days, together = sizes.sum(axis=-1), (sizes * (sizes - 1)).sum(axis=-1)
    return {
        "edr": ratio(edr, days),
        "silhouette": ratio(silhouette, days),
        "distance_ratio": ratio(ratio(inside, together), ratio(outside, days * (days - 1) - together)),
    }


class _ByYear:
    """Sums of distances, kept apart by year. PCR is EDR, with one less the correlation as distance."""

    def __init__(self, asked: Jackknife) -> None:
        self._labels, self._years = np.ascontiguousarray(asked.labels, np.int16), asked.years
        self._factors, k = asked.factors, asked.labels.max() + 1
        self.sizes = np.array([_sizes(self._labels[:, asked.years != n], k) for n in range(asked.folds)])

    def zeros(self, block: slice) -> np.ndarray:
        """For distances and for correlations: years by catalogues by types by the block's days."""
        return np.zeros((2, *self.sizes.shape, block.stop - block.start), np.float32)

    def unlikeness(self, tile: np.ndarray, others: slice, block: slice) -> np.ndarray:
        left, right, gain = self._factors
        return _unlikeness(tile, left[others], right[block].T.copy(), gain, others.start, block.start)

    def add(self, tile: np.ndarray, others: slice, sums: np.ndarray) -> None:
        _add_by_year(tile, self._labels, self._years, others.start, sums)

    def totals(self, by_year: np.ndarray, block: slice) -> np.ndarray:
        def without_each(sums: np.ndarray) -> list[np.ndarray]:
            whole = sums.sum(axis=0, dtype=np.float64)
            return [
                _totals(whole - own, self._labels, self.sizes[year], block.start, self._years[block] != year)
                for year, own in enumerate(sums)
            ]

        return np.array([without_each(sums) for sums in by_year])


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
def _totals(
    sums: np.ndarray, labels: np.ndarray, sizes: np.ndarray, start: int, counted: np.ndarray
) -> np.ndarray:
    """Over the counted days, by catalogue: the EDR and silhouette terms, and distances in and out."""
    totals = np.zeros((4, len(labels)))
    for catalogue in range(len(labels)):
        days = sizes[catalogue].sum()
        for day in start + np.flatnonzero(counted):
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
                totals[0, catalogue] += 1 - within / (outside / (days - size))  # China eq. 13.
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


@kernel
def _unlikeness(
    tile: np.ndarray, left: np.ndarray, right: np.ndarray, gain: np.ndarray, first: int, start: int
) -> np.ndarray:
    """One less the correlations, from a tile of products as in `_add_distances`."""
    found, gains = np.empty_like(tile), gain[start : start + tile.shape[1]]
    for other in range(len(tile)):
        a, b, c, its_gain = left[other, 0], left[other, 1], left[other, 2], gain[first + other]
        for day in range(tile.shape[1]):
            covariance = tile[other, day] + a * right[0, day] + b * right[1, day] + c * right[2, day]
            found[other, day] = 1 - its_gain * gains[day] * covariance
        if 0 <= first + other - start < tile.shape[1]:
            found[other, first + other - start] = 0
    return found


@kernel
def _add_by_year(
    tile: np.ndarray, labels: np.ndarray, years: np.ndarray, first: int, sums: np.ndarray
) -> None:
    for catalogue in range(len(labels)):
        for other in range(len(tile)):
            year, its = np.uint32(years[first + other]), np.uint16(labels[catalogue, first + other])
            for day in range(tile.shape[1]):
                sums[year, catalogue, its, day] += tile[other, day]
