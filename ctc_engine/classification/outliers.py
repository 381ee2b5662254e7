"""How far from its type a day may lie. Winter varies more, so the limit follows the time of year."""

import numpy as np

from ctc_engine.preprocessing.annual_cycle import near

QUANTILE = 0.99
_KNOTS = 24
_LEVEL_DAYS, _TAIL_DAYS = 22, 45


def limits(distances: np.ndarray, times: np.ndarray) -> np.ndarray:
    """At evenly spaced times of year, from the training days' distances and their times of year.

    The usual distance is taken from a short window. The rare ratio to it needs a whole season's days.
    """
    knots = _knots(_KNOTS)
    held = knots[near(knots, times, days=365 / _KNOTS / 2).any(axis=1)]
    level = np.array([distances[days].mean() for days in near(held, times, days=_LEVEL_DAYS)]).clip(1e-30)
    ratios = distances / np.interp(times, held, level, period=1)
    tail = [np.quantile(ratios[days], QUANTILE) for days in near(held, times, days=_TAIL_DAYS)]
    # The margin keeps a day that sets the limit inside it, however its distance is rounded later.
    return np.interp(knots, held, level * tail, period=1) * (1 + 1e-9)


def limit_at(times: np.ndarray, limits: np.ndarray) -> np.ndarray:
    return np.interp(times, _knots(len(limits)), limits, period=1)


def _knots(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count
