"""Daily values, a block of days at a time, so that memory does not follow the size of the files."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.readers.load.loading import StepLoader
from ctc_engine.readers.resample.days import Days

_BLOCK_VALUES = 2**19
"""Few enough that a block stays in the processor's cache from one pass to the next."""
_EXTREMES: dict[str | None, np.ufunc] = {"max": np.maximum, "min": np.minimum}


class Block(NamedTuple):
    dates: np.ndarray
    values: np.ndarray
    provisional: np.ndarray


def blocks(days: Days, loader: StepLoader, points: int, statistic: str | None) -> Iterator[Block]:
    """The days all of whose steps have data."""
    starts = np.unique(days.first_term[:-1] * points // _BLOCK_VALUES, return_index=True)[1]
    for begin, stop in progress.counted(list(pairwise([*starts, len(days.dates)]))):
        terms = slice(days.first_term[begin], days.first_term[stop])
        edges = days.first_term[begin : stop + 1] - terms.start
        wanted, which = np.unique(days.step[terms], return_inverse=True)
        values, blank, provisional = loader.load(wanted)
        if len(which) > stop - begin or (np.diff(which) != 1).any():
            if statistic in _EXTREMES:
                values = _EXTREMES[statistic].reduceat(values[which], edges[:-1])
            else:
                values = _sums(values, which, days.weight[terms], edges)
        block = Block(days.dates[begin:stop], values, np.logical_or.reduceat(provisional[which], edges[:-1]))
        lacking = np.logical_or.reduceat(blank[which], edges[:-1])
        yield Block(*(array[~lacking] for array in block)) if lacking.any() else block


def _sums(values: np.ndarray, which: np.ndarray, weight: np.ndarray, edges: np.ndarray) -> np.ndarray:
    sums = np.empty((len(edges) - 1, values.shape[1]), np.float32)
    for day, (begin, stop) in enumerate(pairwise(edges.tolist())):
        sums[day] = np.einsum("s,sp->p", weight[begin:stop], values[which[begin:stop]])
    return sums
