"""Kirchhofer's key days: Lund's loop, where two maps are as alike as their least alike row or column.

A line is one row or column of the grid. Few pairs of days reach the threshold correlation along even a
handful of lines, so those pairs are listed first, and each further line removes some from the list.

References
----------
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

from collections.abc import Iterator

import numpy as np

from ctc_engine import progress
from ctc_engine.data.grid import TOLERANCE
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, key_days, named_after
from ctc_engine.numerics import parallel
from ctc_engine.numerics.parallel import kernel
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Kirchhofer

_SCREENS, _BATCH, _TILE = 8, 16, 512


def fit(spec: Kirchhofer, prepared: Prepared, seed: int) -> Fit:
    lines = _lines(prepared)
    screens = [lines[n] for n in np.linspace(0, len(lines) - 1, _SCREENS, dtype=int)]
    with progress.stage("", 0, 0.3):
        pairs = _screened(prepared, screens, spec)
    alike = np.ones(len(pairs), bool)

    def strike(batch: list[np.ndarray]) -> None:
        for days in _standardised(prepared, batch):
            _strike(days, pairs, spec.threshold, alike)

    with progress.stage("", 0.3, 1):
        parallel.each(strike, _batches(lines))
    pairs, free = pairs[alike], np.ones(len(prepared.maps), bool)
    keys: list[int] = []
    while len(keys) < spec.k and len(pairs):
        keys.append(key := int(np.bincount(pairs.ravel()).argmax()))
        free[key] = free[pairs[(pairs == key).any(axis=1)]] = False
        pairs = pairs[free[pairs].all(axis=1)]
    chosen = key_days(keys, spec.threshold)
    maps = prepared.maps.dense(chosen) + prepared.maps.offset
    return Fit({"keys": maps}, names=named_after(prepared, chosen))


def misfit(spec: Kirchhofer, rule: Rule, prepared: Prepared) -> np.ndarray:
    def correlations(line: np.ndarray, days: np.ndarray) -> np.ndarray:
        keys, flat = rule["keys"][:, line], prepared.maps.flat[line]
        keys = keys - np.outer(keys @ flat / (flat @ flat), flat)
        found = days @ (keys / np.linalg.norm(keys, axis=1)[:, None]).T
        # A line along which the day is flat has no correlation. As 1, it is never the least.
        return np.where(days.any(axis=1, keepdims=True), found, 1)

    def least(batch: list[np.ndarray]) -> np.ndarray:
        return np.min(list(map(correlations, batch, _standardised(prepared, batch))), axis=0)

    return -np.min(parallel.each(least, _batches(_lines(prepared))), axis=0)


def _lines(prepared: Prepared) -> list[np.ndarray]:
    """The unmasked points of each row, then of each column. Two points would always correlate fully."""
    main = prepared.preparation.main
    points = np.arange(main.grid.size).reshape(main.grid.shape)
    points = points[np.abs(main.grid.lat) < 90 - TOLERANCE]  # A pole's row is one place, and has no pattern.
    lines = [kept for line in (*points, *points.T) if len(kept := line[main.weights[line] > 0]) > 2]
    if not lines:
        raise InputError(
            "unsuitable_region", "kirchhofer needs rows or columns of 3 points. Widen the region."
        )
    return lines


def _batches(lines: list[np.ndarray]) -> list[list[np.ndarray]]:
    """Neighbouring columns share cache lines, so they are copied out of the field together."""
    return [lines[batch] for batch in parallel.blocks(len(lines), _BATCH)]


def _standardised(prepared: Prepared, lines: list[np.ndarray]) -> Iterator[np.ndarray]:
    """For each line, the days standardised along it. A day that is flat there is zero."""
    some = prepared.maps.at(np.concatenate(lines))
    for points in np.split(np.arange(some.points), np.cumsum([len(line) for line in lines[:-1]], dtype=int)):
        yield some.at(points).patterns.dense()


def _screened(prepared: Prepared, lines: list[np.ndarray], spec: Kirchhofer) -> np.ndarray:
    """The pairs of days that are alike along these lines, with room for float32 rounding."""
    screens = [prepared.maps.at(line).patterns.dense(dtype=np.float32) for line in lines]
    blocks, least = parallel.blocks(len(prepared.maps), _TILE), spec.threshold - 1e-4

    def passing(rows: slice) -> np.ndarray:
        found = []
        for columns in blocks[rows.start // _TILE :]:
            passed = np.all([days[rows] @ days[columns].T >= least for days in screens], axis=0)
            pairs = (np.argwhere(passed) + np.array([rows.start, columns.start])).astype(np.uint32)
            found.append(pairs[pairs[:, 0] < pairs[:, 1]])
        return np.vstack(found)

    return np.vstack(parallel.each(passing, blocks))


@kernel
def _strike(days: np.ndarray, pairs: np.ndarray, threshold: float, alike: np.ndarray) -> None:
    """Strike out the pairs that this line tells apart. Threads may do so in any order."""
    for pair in range(len(pairs)):
        if alike[pair]:
            first, second, correlation = days[pairs[pair, 0]], days[pairs[pair, 1]], 0.0
            for point in range(len(first)):
                correlation += first[point] * second[point]
            if correlation < threshold:
                alike[pair] = False
