"""Rotations of loadings towards simple structure, run until they stop moving.

Each takes components by days, and gives a matrix T whose columns are the new unit axes. The structure
loadings are then `T.T @ loadings`, and the pattern loadings `inv(T) @ loadings`.

References
----------
Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor analysis. Psychometrika 23(3),
    187-200. doi:10.1007/BF02289233.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

_RANDOM_STARTS = 6


def varimax(loadings: np.ndarray) -> np.ndarray:
    """The orthogonal axes on which the squared loadings vary most."""
    axes, moments = np.eye(len(loadings)), _fourth_moments(loadings)
    covariance = loadings @ loadings.T / loadings.shape[1]
    for _ in range(50_000):
        second = axes.T @ covariance @ axes
        left, _, right = np.linalg.svd(axes @ (moments(axes.T)[0].T - second * second.diagonal()))
        axes, previous = left @ right, axes
        if np.abs(axes - previous).max() < 1e-10:
            break
    return axes


def oblimin(loadings: np.ndarray) -> np.ndarray:
    """The oblique axes on which the squared pattern loadings overlap least (gamma 0, or quartimin).

    The criterion has local minima, so this is the best of several fixed starts.
    """
    size, moments = len(loadings), _fourth_moments(loadings)

    def overlap(flat: np.ndarray) -> tuple[float, np.ndarray]:
        lengths = np.linalg.norm(flat.reshape(size, size), axis=0)
        axes = flat.reshape(size, size) / lengths
        inverse = np.linalg.inv(axes)
        own, every = moments(inverse)
        slope = inverse.T @ (own - every)
        return np.trace(every - own) / 4, ((slope - axes * (axes * slope).sum(axis=0)) / lengths).ravel()

    options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 20_000, "maxcor": 20}
    random = np.linalg.qr(np.random.default_rng(0).standard_normal((_RANDOM_STARTS, size, size))).Q
    starts = np.eye(size), varimax(loadings), *random
    descend = partial(scipy.optimize.minimize, overlap, jac=True, method="L-BFGS-B", options=options)
    best = min((descend(start.ravel()) for start in starts), key=lambda end: end.fun).x.reshape(size, size)
    return best / np.linalg.norm(best, axis=0)


def _fourth_moments(loadings: np.ndarray) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """For r = M @ loadings, a function of M that gives the means of r_j^2 r_j r_k and of |r|^2 r_j r_k."""
    size, days = loadings.shape

    def from_days(transform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rotated = transform @ loadings
        squared = rotated * rotated
        return (rotated * squared) @ rotated.T / days, (rotated * squared.sum(axis=0)) @ rotated.T / days

    if size**3 > days:
        return from_days
    # With few components, all their fourth moments are fewer numbers than the days are.
    pairs = (loadings[:, None] * loadings).reshape(size * size, days)
    table = pairs @ pairs.T / days

    def from_table(transform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        squares = (transform[:, :, None] * transform[:, None]).reshape(size, size * size)
        weighted = transform @ (squares @ table).reshape(size, size, size) @ transform.T
        return weighted.diagonal().T, weighted.sum(axis=0)

    return from_table
