"""Principal components of the full field, to the precision of a full SVD."""

import itertools
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.numerics.kernels import TILE_POINTS
from ctc_engine.numerics.low_rank import covariance, eigenpairs, principal_axes, spread_days

_TOLERANCE = 1e-5
SPARE = 18
"""Components that are sought beyond those wanted, which then converge sooner."""
FIRST_TRY = 128
"""Components that are sought for a share of variance, before twice as many."""


class Components(NamedTuple):
    axes: np.ndarray
    """Maps of unit length, as rows. There are fewer than asked for if the days span fewer."""
    scores: np.ndarray
    """Each day's product with each axis."""
    shares: np.ndarray
    """Of the total sum of squares."""


@remembered
def leading(samples: Samples, count: int) -> Components:
    """The first components. Each axis has the sign that makes its largest value positive."""
    return (_by_covariance if samples.points <= TILE_POINTS else _by_iteration)(samples, count)


def axes_holding(samples: Samples, share: float) -> np.ndarray:
    """The fewest leading axes that hold this share of the variance."""
    count = FIRST_TRY
    while (found := leading(samples, count)).shares.sum() < share and len(found.axes) == count:
        count *= 2
    return found.axes[: np.searchsorted(np.cumsum(found.shares), share) + 1]


def _by_covariance(samples: Samples, count: int) -> Components:
    values, axes = eigenpairs(covariance(samples), count)
    axes = axes * _signs(axes)[:, None]
    return Components(axes, samples.products(axes), values / np.trace(covariance(samples)))


def _by_iteration(samples: Samples, count: int) -> Components:
    """Block Lanczos on the days' Gram matrix, started from the components of a few points.

    Each step costs two passes over the field. It ends when what error is left is a rounding error.
    """
    width = count + SPARE
    span = _orthonormal(_guess(samples, width), np.empty((len(samples), 0)))
    maps = newest = samples.combine(span, np.float32)
    for step in itertools.count():
        with progress.stage("", 1 - 0.5**step, 1 - 0.5 ** (step + 1)):
            images, squares = samples.project(newest, np.float32)
            block = _orthonormal(images, span)
            if block.size:
                newest = samples.combine(block, np.float32)
                span, maps = np.hstack([span, block]), np.vstack([maps, newest])
        values, vectors = eigenpairs(maps @ maps.T, width)
        wanted, rest = values[:count], values[-1] if len(values) > count else 0
        axes = vectors[:count] @ maps / np.sqrt(wanted)[:, None]
        signs = _signs(axes)
        scores = samples.products(axes * signs[:, None])
        # A vector is off by its residual over its gap to the rest, and scoring the days then damps that.
        residuals = np.linalg.norm(scores * signs / np.sqrt(wanted) - span @ vectors[:count].T, axis=0)
        if not block.size or (residuals * rest < _TOLERANCE * np.maximum(wanted - rest, rest / 20)).all():
            break
    return Components(axes * signs[:, None], scores, wanted / squares.sum())


def _signs(axes: np.ndarray) -> np.ndarray:
    return np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])


def _guess(samples: Samples, width: int) -> np.ndarray:
    """Roughly the leading scores, as if the field had only every nth point."""
    few = samples.at(np.arange(0, samples.points, max(samples.points // max(2 * TILE_POINTS, 4 * width), 1)))
    axes = principal_axes(few.dense(spread_days(len(few), max(256, 2 * width))), width)[1]
    for _ in range(2):
        axes = np.linalg.qr(few.combine(few.project(axes, np.float32)[0], np.float32).T).Q.T
    return few.project(axes, np.float32)[0]


def _orthonormal(block: np.ndarray, span: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what `block` adds to `span`."""
    block = block / np.linalg.norm(block, axis=0)
    for least in (1e-7, 0.5):  # The second round removes the rounding that the first one magnified.
        left, lengths, _ = np.linalg.svd(block - span @ (span.T @ block), full_matrices=False)
        block = left[:, lengths > least]
    return block
