"""Uncertainty from whole years: days are no independent cases, and years nearly are.

Sum by year whatever a statistic is made of. One matrix product then gives those sums in every resample.
It needs NumPy alone, so the API may import it.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics.contingency import ratio

LEVEL = 0.05
"""Of every test and of the false discovery rate. Intervals leave out as much."""
LEAST_YEARS = 6
"""With fewer, results have no p and no interval."""
RESAMPLES = 999


@dataclass(frozen=True, eq=False)
class Years:
    """The years that some days fall in. December counts with the winter that it begins."""

    numbers: np.ndarray
    index: np.ndarray
    """For each day, its year's place in `numbers`."""

    @classmethod
    def of(cls, days: np.ndarray) -> "Years":
        return cls(*np.unique(dates.season_years(days), return_inverse=True))

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.index, minlength=len(self))

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Days by anything, to years by the same."""
        order = np.argsort(self.index, kind="stable")
        return np.add.reduceat(values[order], np.cumsum(self.sizes) - self.sizes, dtype=np.float64)


@lru_cache(16)
def weights(blocks: int, seed: int = 0, resamples: int = RESAMPLES) -> np.ndarray:
    """Resamples by blocks: how often each block is drawn, with replacement. A row adds up to `blocks`."""
    chances = np.full(blocks, 1 / blocks)
    drawn = np.random.default_rng(seed).multinomial(blocks, chances, resamples).astype(np.float64)
    drawn.flags.writeable = False
    return drawn


def resampled(sums: np.ndarray, seed: int = 0) -> np.ndarray:
    """Blocks by anything, to the totals of each resample. Equal seeds draw the same blocks."""
    return np.tensordot(weights(len(sums), seed), sums, axes=1)


def effective(sizes: np.ndarray) -> Any:
    """How many equal blocks these, along the first axis, are worth (Kish). A lone December is no year."""
    return np.nan_to_num(
        ratio(np.square(sizes.sum(axis=0, dtype=float)), np.square(sizes, dtype=float).sum(0))
    )


def are_enough(sizes: np.ndarray) -> Any:
    """Whether years of so many days, along the first axis, can give a p or an interval."""
    return np.round(effective(sizes)) >= LEAST_YEARS


def error(influences: np.ndarray, blocks: Any) -> Any:
    """The standard error that endless resamples would give, mended for few blocks as in `margin`.

    `influences`, along the first axis, are how far each block moves the statistic.
    """
    return _mended(np.square(influences).sum(axis=0), blocks)


def margin(replicates: np.ndarray, blocks: Any) -> Any:
    """Half the width of a 95% interval, from a statistic's value in each resample, along the first axis.

    The resamples' own percentiles cover about 90% at ten years: they vary too little, by (n - 1) / n, and
    take their spread as known. This is their standard deviation, mended for the one, times Student's t for
    the other. `blocks` may be fractional, and an array. It is NaN under two blocks.
    """
    known = np.isfinite(replicates)
    count = known.sum(axis=0)
    mean = ratio(np.where(known, replicates, 0).sum(axis=0), count)
    variance = ratio(np.square(np.where(known, replicates - mean, 0)).sum(axis=0), np.maximum(count - 1, 0))
    return student(np.subtract(blocks, 1)) * _mended(variance, blocks)


def _mended(variance: Any, blocks: Any) -> Any:
    return np.sqrt(variance * np.abs(ratio(blocks, np.subtract(blocks, 1))))


def student(freedom: Any) -> Any:
    """The t that is passed, either way, with a chance of `LEVEL`. NaN under one degree of freedom."""
    inverses, logarithms = _student_table()
    freedom = np.where(np.greater_equal(freedom, 1), freedom, np.nan)
    return np.exp(np.interp(1 / freedom, inverses, logarithms))


@cache
def _student_table() -> tuple[np.ndarray, np.ndarray]:
    """The angle whose tangent is t over the root of the freedom has a power of its cosine as its density."""
    inverses = np.linspace(0.01, 1, 100) ** 2
    edges = np.linspace(0, np.pi / 2, 4001)
    below = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (1 / inverses[:, None] - 1), axis=1)
    angles = [np.interp((1 - LEVEL) * row[-1], row, edges[1:]) for row in below]
    return inverses, np.log(np.tan(angles) / np.sqrt(inverses))


def adjusted(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's adjusted p-values, over the whole array. A NaN is no test, and stays."""
    flat = np.asarray(p, np.float64).ravel()
    order = np.argsort(flat)[: np.count_nonzero(~np.isnan(flat))]
    scaled = flat[order] * len(order) / np.arange(1, len(order) + 1)
    found = np.full(len(flat), np.nan)
    found[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return found.reshape(np.shape(p))


def discoveries(p: np.ndarray) -> np.ndarray:
    """Which tests are significant, with the false discovery rate held at `LEVEL`."""
    return adjusted(p) <= LEVEL
