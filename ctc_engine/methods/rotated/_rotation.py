"""Rotations of loadings towards simple structure, run until they stop moving.

Each takes components by days, and gives a matrix T whose columns are the new unit axes. The structure
loadings are then `T.T @ loadings`, and the pattern loadings `inv(T) @ loadings`.

References
----------
Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor analysis. Psychometrika 23(3),
    187-200. doi:10.1007/BF02289233.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

from ctc_engine.numerics import parallel

_RANDOM_STARTS = 6
_SETTLED = 1e-3
"""Once steps are this small, the rotation has found its hill, and momentum only hastens the climb."""


def varimax(loadings: np.ndarray) -> np.ndarray:
    """The orthogonal axes on which the squared loadings vary most."""
    identity, moments = np.eye(len(loadings)), _fourth_moments(loadings, overall=False)
    covariance = loadings @ loadings.T / loadings.shape[1]
    axes, ahead, streak = identity, identity, 0
    for _ in range(50_000):
        second = ahead.T @ covariance @ ahead
        left, _, right = np.linalg.svd(ahead @ (moments(ahead.T)[0].T - second * second.diagonal()))
        axes, previous = left @ right, axes
        if (step := np.abs(axes - ahead).max()) < 1e-10:
            break
        # Nesterov's momentum, dropped whenever it overshoots.
        streak = streak + 1 if step < _SETTLED and np.vdot(axes - ahead, axes - previous) > 0 else 0
        ahead = axes + (axes - previous) * streak / (streak + 3)
        ahead = ahead @ (1.5 * identity - ahead.T @ ahead / 2)  # Orthogonal again.
    return axes


def oblimin(loadings: np.ndarray) -> np.ndarray:
    """The oblique axes on which the squared pattern loadings overlap least (gamma 0, or quartimin).

    The criterion has local minima, so this is the best of several fixed starts.
    """
    size, moments = len(loadings), _fourth_moments(loadings, overall=True)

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
    ends = parallel.each(lambda start: descend(start.ravel()), starts)
    best = min(ends, key=lambda end: end.fun).x.reshape(size, size)
    return best / np.linalg.norm(best, axis=0)


def _fourth_moments(loadings: np.ndarray, overall: bool) -> Callable[[np.ndarray], Sequence[np.ndarray]]:
    """For r = M @ loadings, a function of M: the means of r_j^2 r_j r_k; if `overall`, also |r|^2 r_j r_k."""
    size, days = loadings.shape
    blocks = [loadings[:, block].copy() for block in parallel.blocks(days, 2**16 // size + 1)]

    def from_days(transform: np.ndarray) -> Sequence[np.ndarray]:
        def sums(block: np.ndarray) -> list[np.ndarray]:
            rotated = transform @ block
            squared = rotated * rotated
            return [
                (rotated * by) @ rotated.T
                for by in ([squared, squared.sum(axis=0)] if overall else [squared])
            ]

        return list(np.sum(parallel.each(sums, blocks), axis=0) / days)

    if size**3 > days:
        return from_days
    # With few components, all their fourth moments are fewer numbers than the days are.
    pairs = (loadings[:, None] * loadings).reshape(size * size, days)
    table = pairs @ pairs.T / days

    def from_table(transform: np.ndarray) -> Sequence[np.ndarray]:
        squares = (transform[:, :, None] * transform[:, None]).reshape(size, size * size)
        weighted = transform @ (squares @ table).reshape(size, size, size) @ transform.T
        return weighted.diagonal().T, weighted.sum(axis=0)

    return from_table
