"""Rotations of loadings towards simple structure, run until they stop moving.

Each takes components by days, and gives a matrix T whose columns are the new unit axes. The structure
loadings are then `T.T @ loadings`, and the pattern loadings `inv(T) @ loadings`.
"""

import numpy as np
from scipy.optimize import minimize

from ctc_engine import parallel

_RANDOM_STARTS = 6


def varimax(loadings: np.ndarray) -> np.ndarray:
    """The orthogonal axes on which the squared loadings vary most."""
    axes = np.eye(len(loadings))
    for _ in range(20_000):
        rotated = axes.T @ loadings
        squared = rotated * rotated
        left, _, right = np.linalg.svd(loadings @ (rotated * (squared - squared.mean(axis=1)[:, None])).T)
        axes, previous = left @ right, axes
        if np.abs(axes - previous).max() < 1e-10:
            break
    return axes


def oblimin(loadings: np.ndarray) -> np.ndarray:
    """The oblique axes on which the squared pattern loadings overlap least (gamma 0, or quartimin).

    The criterion has local minima, so this is the best of several fixed starts.
    """
    size, days = loadings.shape

    def overlap(flat: np.ndarray) -> tuple[float, np.ndarray]:
        lengths = np.linalg.norm(flat.reshape(size, size), axis=0)
        axes = flat.reshape(size, size) / lengths
        inverse = np.linalg.inv(axes)
        pattern = inverse @ loadings
        squared = pattern * pattern
        moments = (pattern * (squared.sum(axis=0) - squared)) @ pattern.T / days
        slope = -inverse.T @ moments
        return np.trace(moments) / 4, ((slope - axes * (axes * slope).sum(axis=0)) / lengths).ravel()

    def descend(start: np.ndarray) -> tuple[float, np.ndarray]:
        options = {"ftol": 0, "gtol": 1e-10, "maxiter": 20_000, "maxcor": 30}
        found = minimize(overlap, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        return found.fun, found.x.reshape(size, size)

    random = np.linalg.qr(np.random.default_rng(0).standard_normal((_RANDOM_STARTS, size, size))).Q
    _, best = min(parallel.each(descend, [np.eye(size), varimax(loadings), *random]), key=lambda end: end[0])
    return best / np.linalg.norm(best, axis=0)
