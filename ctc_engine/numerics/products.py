"""The product of any two days, for all that compares days in pairs.

Short scores give it for a smooth field. For a rough one, it is looked up in a table of them all, which
costs one matrix product; or if the record is too long for that, worked out from a copy of the days.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples, Strip, remembered
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.numerics.low_rank import ROUNDING, Reduction
from ctc_engine.numerics.parallel import kernel

_MOST_ERROR, _MOST_UNRELATED_ERROR = 1e-4, 5e-4
"""The typical error of a product, over a day's squared length. The metrics then err by under 1e-4."""
_FEW_DAYS = 2048
"""Their table is cheap, and their types are small enough to follow the noise."""
_CORRECTED = 24
_SMALL_TABLE = 2**28
NO_TABLE = np.empty((0, 0), np.float32)


class Products(NamedTuple):
    """One of `scores` and `table` is empty. Both are float32."""

    scores: np.ndarray
    table: np.ndarray
    squares: np.ndarray
    """Each day's squared length in the full field."""

    def on(self, days: np.ndarray) -> "Products":
        """Of only these rising days."""
        if len(days) == len(self.squares):
            return self
        table = self.table[np.ix_(days, days)] if self.table.size else NO_TABLE
        return Products(self.scores[days], table, self.squares[days])

    def tile(self, rows: slice, columns: slice | np.ndarray) -> np.ndarray:
        """A new array."""
        return (
            self.table[rows, columns].copy()
            if self.table.size
            else self.scores[rows] @ self.scores[columns].T
        )

    @property
    def diagonal(self) -> np.ndarray:
        """What they give for a day with itself."""
        if self.table.size:
            return self.table.diagonal().astype(np.float64)
        return np.einsum("ij,ij->i", self.scores, self.scores, dtype=np.float64)

    @property
    def residuals(self) -> np.ndarray:
        """The squared length of what they leave out of each day, which bounds their error."""
        return np.maximum(self.squares - self.diagonal, 0)

    def with_own_type(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each day's product with the weighted sum of its type's days."""
        days, members = np.arange(len(labels)), np.eye(labels.max() + 1)[labels] * weights[:, None]
        if self.table.size:
            return weighted_sums(self.table, days, members)[labels, days]
        return _own_products(self.scores, weighted_sums(self.scores, days, members), labels.astype(np.int64))


def bounds_suffice(reduction: Reduction) -> bool:
    """Whether checking what its bounds leave open costs less than a table, which grows with the days."""
    return reduction.lost < np.clip(len(reduction.squares) / 250_000, 0.005, 0.05)


@remembered
def bounded(samples: Samples) -> Products:
    """Close enough that a search need check few pairs on the full field."""
    short = low_rank.holding(samples, low_rank.NEARLY_ALL)
    return Products(short.scores, NO_TABLE, short.squares) if bounds_suffice(short) else exact(samples)


@remembered
def estimated(samples: Samples) -> Products:
    """Close enough for means over many pairs. One day's noise is nearly orthogonal to another's."""
    scores, squares = low_rank.holding(samples, low_rank.NEARLY_ALL)
    days = low_rank.spread_days(len(samples), 128)
    whole = samples.dense(days, np.float32)
    true = whole @ whole.T

    def is_within(limit: float) -> bool:
        errors = (true - scores[days] @ scores[days].T)[np.triu_indices(len(days), 1)]
        return np.square(errors, dtype=np.float64).sum() <= len(errors) * (limit * squares[days].mean()) ** 2

    if is_within(_MOST_ERROR):
        return Products(scores, NO_TABLE, squares)
    if len(samples) > _FEW_DAYS:
        scores = np.hstack([scores, _missed(samples, scores)], dtype=np.float32)
        if is_within(_MOST_UNRELATED_ERROR):
            return Products(scores, NO_TABLE, squares)
    return exact(samples)


def _missed(samples: Samples, scores: np.ndarray) -> np.ndarray:
    """More scores, for what varies with the leading ones and lies off their axes, which came from few days.

    What is still left out is then unrelated to the large scales, and so to the types.
    """
    leading = np.linalg.qr(scores[:, :_CORRECTED].astype(np.float64)).Q
    whole = samples.project(samples.combine(leading, np.float32), np.float32)[0]
    missed = whole - scores @ (scores.T @ leading)
    squares, turns = np.linalg.eigh(leading.T @ missed)
    kept = squares > ROUNDING * np.linalg.norm(whole, 2)
    return missed @ turns[:, kept] / np.sqrt(squares[kept])


def _has_table(samples: Samples) -> bool:
    """Where it is small, or smaller than the field."""
    return len(samples) <= samples.points or len(samples) ** 2 <= _SMALL_TABLE


@remembered
def exact(samples: Samples) -> Products:
    """To the rounding of float32."""
    return multiplied(samples, low_rank.fine(samples).squares)


def multiplied(samples: Samples, squares: np.ndarray) -> Products:
    """`exact`, for a caller that has the days' squared lengths."""
    if not _has_table(samples):
        return Products(samples.dense(dtype=np.float32), NO_TABLE, squares)
    table, blocks = np.zeros((len(samples), len(samples)), np.float32), parallel.blocks(len(samples), 512)
    pairs = list(combinations_with_replacement(range(len(blocks)), 2))

    def add(strip: Strip) -> None:
        tiles = parallel.each(lambda days: samples.tile(days, strip, np.float32)[0], blocks)

        def multiply(pair: tuple[int, int]) -> None:
            table[blocks[pair[0]], blocks[pair[1]]] += tiles[pair[0]] @ tiles[pair[1]].T

        parallel.each(multiply, pairs)

    def mirror(rows: slice) -> None:
        table[rows.stop :, rows] = table[rows, rows.stop :].T

    for strip in progress.steps(samples.strips(2048)):
        add(strip)
    parallel.each(mirror, blocks)
    return Products(np.empty((len(samples), 0), np.float32), table, squares)


@kernel
def _own_products(scores: np.ndarray, sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    products = np.empty(len(scores))
    for day in range(len(scores)):
        row, own, total = scores[day], sums[labels[day]], 0.0
        for dimension in range(len(row)):
            total += row[dimension] * own[dimension]
        products[day] = total
    return products
