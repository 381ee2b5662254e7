"""Principal components of the full field, to the precision of a full SVD."""

from typing import NamedTuple

import numpy as np

from ctc_engine import parallel, progress
from ctc_engine.reduction import eigenpairs, principal_axes, spread_days
from ctc_engine.samples import TILE_POINTS, Samples, remembered

_TOLERANCE = 1e-6
_SPARE = 18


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
    found = (_by_covariance if samples.points <= TILE_POINTS else _by_iteration)(samples, count)
    signs = np.sign(found.axes[np.arange(len(found.axes)), np.abs(found.axes).argmax(axis=1)])
    return Components(found.axes * signs[:, None], found.scores * signs, found.shares)


def axes_holding(samples: Samples, share: float) -> np.ndarray:
    """The fewest leading axes that hold this share of the variance."""
    count = 128
    while (found := leading(samples, count)).shares.sum() < share and len(found.axes) == count:
        count *= 2
    return found.axes[: np.searchsorted(np.cumsum(found.shares), share) + 1]


def _by_covariance(samples: Samples, count: int) -> Components:
    def products(days: slice) -> np.ndarray:
        block = samples.dense(days)
        return block.T @ block

    covariance = np.sum(parallel.each(products, parallel.blocks(len(samples), len(samples) // 8 + 1)), axis=0)
    values, axes = eigenpairs(covariance, count)
    return Components(axes, samples.project(axes)[0], values / np.trace(covariance))


def _by_iteration(samples: Samples, count: int) -> Components:
    """Block Lanczos on the days' Gram matrix, started from a sample's components.

    Each step costs two passes over the field. It ends when every wanted pair has a negligible residual.
    """
    width = count + _SPARE
    _, guess = principal_axes(samples.dense(spread_days(len(samples), max(256, width)), np.float32), width)
    block, squares = samples.project(guess, np.float32)
    span, images = np.empty((2, len(samples), 0))
    maps: list[np.ndarray] = []
    while True:
        block = _orthonormal(block, span)
        with progress.stage("", 1 - 0.7 ** len(maps), 1 - 0.7 ** (len(maps) + 1)):
            maps.append(samples.combine(block, np.float32))
            images = np.hstack([images, samples.project(maps[-1], np.float32)[0]])
        span = np.hstack([span, block])
        values, vectors = eigenpairs((span.T @ images + images.T @ span) / 2, width)
        block = images @ vectors.T - span @ vectors.T * values
        block -= span @ (span.T @ block)
        errors = np.linalg.norm(block, axis=0) / values
        if (errors[:count] < _TOLERANCE).all() or span.shape[1] >= len(samples):
            break
        block = block[:, errors >= _TOLERANCE / 10]
    weights = vectors[:count] / np.sqrt(values[:count, None])
    return Components(weights @ np.vstack(maps), images @ weights.T, values[:count] / squares.sum())


def _orthonormal(block: np.ndarray, span: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what `block` adds to `span`."""
    for _ in range(2):
        block = block - span @ (span.T @ block)
        block = principal_axes((block / np.linalg.norm(block, axis=0)).T, len(span) - span.shape[1])[1].T
    return block
