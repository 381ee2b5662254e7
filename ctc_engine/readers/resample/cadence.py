"""How often a record has a step, which may change along it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ctc_engine.readers.maps import DAY

_REACH = 8
"""A spacing that lasts for this many steps, or to the record's end, is a cadence and not a loss."""


def distinct(times: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes, and takes a second over a million times that are already in order."""
    times = np.sort(times)
    return np.append(times[:1], times[1:][np.diff(times) > 0])


def is_daily(times: np.ndarray) -> bool:
    """Whether no day has two different times."""
    return bool(np.diff(distinct(times) // DAY).all())


def around(times: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The spacing to expect from `times[first]` to `times[last]`: the wider of those before and after."""
    if is_daily(times):
        return np.full(len(first), DAY)
    gaps = np.minimum(np.diff(times), DAY)
    finest = sliding_window_view(np.pad(gaps, _REACH, constant_values=DAY), _REACH).min(axis=1)
    # At either end of the record, the two outermost gaps speak for what lies beyond.
    before = finest[np.maximum(first, min(2, len(gaps)))]
    after = finest[np.minimum(last, max(len(gaps) - 2, 0)) + _REACH]
    return np.maximum(before, after)
