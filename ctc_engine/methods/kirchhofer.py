"""Kirchhofer's key days: Lund's loop, where two maps are as alike as their least alike row or column.

Few pairs of days pass even a handful of lines. Those are listed, and each further line thins the list.
"""

from collections.abc import Callable

import numpy as np

from ctc_engine import parallel, progress
from ctc_engine.errors import InputError
from ctc_engine.grid import TOLERANCE
from ctc_engine.methods import Fit, Rule, key_days, named_after
from ctc_engine.parallel import kernel
from ctc_engine.preparation import Prepared
from ctc_engine.specs.methods import Kirchhofer

_SCREENS, _BATCH, _TILE = 8, 16, 512


def fit(spec: Kirchhofer, prepared: Prepared, seed: int) -> Fit:
    lines = _lines(prepared)
    with progress.stage("", 0, 0.3):
        pairs = _screened(
            prepared, [lines[n] for n in np.linspace(0, len(lines) - 1, _SCREENS, dtype=int)], spec
        )
    alike = np.ones(len(pairs), bool)
    with progress.stage("", 0.3, 1):
        _on_lines(prepared, lambda _, days: _strike(days, pairs, spec.threshold, alike))
    pairs, free = pairs[alike], np.ones(len(prepared.maps), bool)
    keys: list[int] = []
    while len(keys) < spec.k and len(pairs):
        keys.append(key := int(np.bincount(pairs.ravel()).argmax()))
        free[key] = free[pairs[(pairs == key).any(axis=1)]] = False
        pairs = pairs[free[pairs].all(axis=1)]
    chosen = key_days(keys, spec.threshold)
    return Fit(
        {"keys": prepared.maps.dense(chosen) + prepared.maps.offset}, names=named_after(prepared, chosen)
    )


def misfit(spec: Kirchhofer, rule: Rule, prepared: Prepared) -> np.ndarray:
    def correlations(line: np.ndarray, days: np.ndarray) -> np.ndarray:
        keys, flat = rule["keys"][:, line], prepared.maps.flat[line]
        keys = keys - np.outer(keys @ flat / (flat @ flat), flat)
        return days @ (keys / np.linalg.norm(keys, axis=1).clip(1e-300)[:, None]).T

    return -_on_lines(prepared, correlations)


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


def _on_lines(prepared: Prepared, work: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """The least of `work(line, days)` over the lines, where the days are standardised along the line."""
    lines = _lines(prepared)

    def least(batch: slice) -> np.ndarray:
        # Neighbouring columns share cache lines, so they are copied out of the field together.
        some, ends = (
            prepared.maps.at(np.concatenate(lines[batch])),
            np.cumsum([len(line) for line in lines[batch]]),
        )
        alone = (
            some.at(np.arange(end - len(line), end)) for line, end in zip(lines[batch], ends, strict=True)
        )
        return np.min(
            [work(line, one.patterns.dense()) for line, one in zip(lines[batch], alone, strict=True)], 0
        )

    return np.min(parallel.each(least, parallel.blocks(len(lines), _BATCH)), axis=0)


def _screened(prepared: Prepared, lines: list[np.ndarray], spec: Kirchhofer) -> np.ndarray:
    """The pairs of days that are alike along these lines, with room for float32 rounding."""
    screens = [prepared.maps.at(line).patterns.dense(dtype=np.float32) for line in lines]
    blocks = parallel.blocks(len(prepared.maps), _TILE)

    def passing(rows: slice) -> np.ndarray:
        found = []
        for columns in blocks[rows.start // _TILE :]:
            passed = np.all(
                [days[rows] @ days[columns].T >= spec.threshold - 1e-4 for days in screens], axis=0
            )
            pairs = (np.argwhere(passed) + np.array([rows.start, columns.start])).astype(np.uint32)
            found.append(pairs[pairs[:, 0] < pairs[:, 1]])
        return np.vstack(found)

    return np.vstack(parallel.each(passing, blocks))


@kernel
def _strike(days: np.ndarray, pairs: np.ndarray, threshold: float, alike: np.ndarray) -> np.ndarray:
    """Strike out the pairs that this line tells apart. Threads may do so in any order."""
    for pair in range(len(pairs)):
        if alike[pair]:
            first, second, correlation = days[pairs[pair, 0]], days[pairs[pair, 1]], 0.0
            for point in range(len(first)):
                correlation += first[point] * second[point]
            if correlation < threshold:
                alike[pair] = False
    return np.zeros(1)
