"""Short stand-ins for the days, which make searches cheap while the full field has the last word.

Pressure maps are smooth, so a few hundred numbers hold nearly all of one. Each stand-in is an orthogonal
projection, so a distance between two is a lower bound on the true one, and the residuals limit the gap.
They are as short for a rough field, whose residuals are larger.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.numerics import parallel
from ctc_engine.numerics.anomaly_matrix import Samples, Strip, remembered
from ctc_engine.numerics.kernels import TILE_POINTS

NEARLY_ALL = 0.99999
ROUNDING = 1e-5
"""A generous limit on the error of float32 scores, relative to a day's length."""
_SEARCH_SHARE, _SEARCH_AXES = 0.98, 128
PRINCIPAL_DAYS, PRINCIPAL_AXES = 768, 384


class Reduction(NamedTuple):
    scores: np.ndarray
    """float32, days by dimensions."""
    squares: np.ndarray
    """Each day's squared length in the full field."""

    @property
    def lost(self) -> float:
        """The share of the variance that they leave out."""
        return self.residuals.sum() / (self.squares.sum() or 1)

    @property
    def residuals(self) -> np.ndarray:
        """The squared length of what each day's scores leave out."""
        return np.maximum(self.squares - np.einsum("ij,ij->i", self.scores, self.scores, dtype=np.float64), 0)


def spread_days(days: int, count: int) -> np.ndarray:
    return np.linspace(0, days - 1, min(days, count)).round().astype(np.int64)


def eigenpairs(symmetric: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues that are more than rounding, and their vectors as rows."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    kept = np.flatnonzero(values > 1e-10 * values[-1])[::-1][:count]
    return values[kept], vectors.T[kept]


def principal_axes(days: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The sums of squares along the leading axes of a few days, and those axes as rows."""
    if days.shape[1] <= len(days):
        return eigenpairs(days.T @ days, count)
    values, vectors = eigenpairs(days @ days.T, count)
    return values, (vectors / np.sqrt(values)[:, None]) @ days


@remembered
def covariance(samples: Samples) -> np.ndarray:
    """The sums of products of a small field's points."""

    def products(days: slice) -> np.ndarray:
        block = samples.dense(days)
        return block.T @ block

    return np.sum(parallel.each(products, parallel.blocks(len(samples), len(samples) // 8 + 1)), axis=0)


def fine_width(points: int) -> int:
    """The length of a day's fine scores."""
    strips, rest = divmod(points, TILE_POINTS)
    return points if points <= TILE_POINTS else strips * _strip_axes(points) + min(rest, _strip_axes(points))


def _strip_axes(points: int) -> int:
    """The fewer its points, the coarser a grid is likely to be, and the more axes a strip needs."""
    return int(np.clip(80 * TILE_POINTS // points * 16, 64, 256))


@remembered
def fine(samples: Samples) -> Reduction:
    """Each strip of neighbouring points on its own leading axes: about a tenth of the field's size."""
    count = _strip_axes(samples.points)
    strips, sampled = samples.strips(), spread_days(len(samples), max(256, 2 * count))

    def strip_axes(strip: Strip) -> np.ndarray | None:
        """One step of subspace iteration, from some of the days themselves."""
        if samples.points <= TILE_POINTS or strip.width <= count:
            return None
        tile = samples.tile(sampled, strip, np.float32)[0]
        start = np.linalg.qr(tile[spread_days(len(tile), count)].T).Q
        return np.linalg.qr(tile.T @ (tile @ start)).Q

    with progress.stage("", 0, 0.2):
        bases = parallel.each(strip_axes, strips)
    widths = [
        strip.width if axes is None else axes.shape[1] for strip, axes in zip(strips, bases, strict=True)
    ]
    scores, squares = np.empty((len(samples), sum(widths)), np.float32), np.zeros(len(samples))

    def reduce(days: slice) -> None:
        for strip, axes, stop, width in zip(strips, bases, np.cumsum(widths), widths, strict=True):
            tile, tile_squares = samples.tile(days, strip, np.float32)
            scores[days, stop - width : stop] = tile if axes is None else tile @ axes
            squares[days] += tile_squares

    with progress.stage("", 0.2, 1):
        parallel.each(reduce, parallel.blocks(len(samples), 256))
    return Reduction(scores, squares)


@remembered
def _principal(samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    """The leading axes of the fine scores, and the share of their variance up to each."""
    scores = fine(samples).scores
    if samples.points <= TILE_POINTS:
        held, axes = eigenpairs(covariance(samples), TILE_POINTS)
    else:
        sampled = scores[spread_days(len(scores), PRINCIPAL_DAYS)]
        held, axes = principal_axes(sampled.astype(np.float64), PRINCIPAL_AXES)
    return axes.astype(np.float32), np.cumsum(held) / held.sum()


@remembered
def holding(samples: Samples, share: float, most: int = TILE_POINTS) -> Reduction:
    """The fewest principal scores with this share of what all of them hold, which in a small field is all."""
    with progress.stage("", 0, 0.9):
        (scores, squares), (axes, held) = fine(samples), _principal(samples)
    if not len(axes):
        return fine(samples)
    vector_lanes = 16
    axes = axes[: min((np.searchsorted(held, share) // vector_lanes + 1) * vector_lanes, most)]
    with progress.stage("", 0.9, 1):
        blocks = parallel.each(lambda days: scores[days] @ axes.T, parallel.blocks(len(scores), 512))
    return Reduction(np.vstack(blocks), squares)


def search(samples: Samples) -> Reduction:
    """The scores on which restarts are compared. Small scales add about the same to every distance."""
    return holding(samples, _SEARCH_SHARE, _SEARCH_AXES)
