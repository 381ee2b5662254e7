"""One series, from a run whose steps cover the same time twice.

NCEP's files hold each step's total since the run began, and also since a bucket was last emptied.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np


def one_series(cover: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """Which of these totals to read. Each has a begin and an end, and the start of its run."""
    kept = np.ones(len(cover), bool)
    for run in np.unique(runs) if len(np.unique(cover[:, 1])) < len(cover) else ():
        ranges = cover[runs == run].tolist()
        begins = _begins(ranges)
        kept[runs == run] = [begin == begins[end] for begin, end in ranges]
    return kept


def longest(cover: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """Which means or extremes to read. Of a run's that begin together, the longest holds the rest."""
    which = np.unique(np.column_stack([runs, cover[:, 0]]), axis=0, return_inverse=True)[1].ravel()
    last = np.full(len(cover), np.iinfo(np.int64).min)
    np.maximum.at(last, which, cover[:, 1])
    return cover[:, 1] == last[which]


def _begins(ranges: Sequence[tuple[int, int]]) -> dict[int, int]:
    """For each end, the begin of the total to read: the buckets, unless only the running totals join up."""
    shortest = {end: begin for begin, end in sorted(ranges)}
    longest = {end: begin for begin, end in sorted(ranges, reverse=True)}
    return longest if _joins_up(longest) and not _joins_up(shortest) else shortest


def _joins_up(begins: dict[int, int]) -> bool:
    """Whether each total follows the one before, or includes it."""
    return all(begins[end] in (before, begins[before]) for before, end in pairwise(sorted(begins)))
