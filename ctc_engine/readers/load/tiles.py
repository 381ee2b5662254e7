"""A thread's work on one tile of a slab: its maps are loaded, measured and summed by day."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.load import screening
from ctc_engine.readers.load.screening import Extent
from ctc_engine.readers.load.slabs import Slab, Terms
from ctc_engine.readers.maps import as_slice


class Tile(NamedTuple):
    sums: np.ndarray
    """The slab's days by rows by columns, of the numbers as they are stored."""
    extent: Extent
    """Of its maps, in the order of their positions."""


def load(slab: Slab, rows: np.ndarray, columns: np.ndarray, combine: np.ufunc) -> Tile:
    part = slab.part
    positions, which = np.unique(slab.terms.position, return_inverse=True)
    numbers = part.numbers(positions, part.window.rows[rows], part.window.columns[columns])
    return Tile(_by_day(numbers[as_slice(which)], slab.terms, combine), screening.extent(part, numbers))


def _by_day(maps: np.ndarray, terms: Terms, combine: np.ufunc) -> np.ndarray:
    """The sums are wide enough to be exact, so they do not depend on how the maps were cut into slabs."""
    if (terms.weight != 1).any():
        maps = maps * terms.weight[:, None, None]
    _, first, counts = np.unique(terms.day, return_index=True, return_counts=True)
    if len(first) == len(maps):
        return maps
    is_short = maps.dtype.kind in "iu" and maps.itemsize <= 2
    sums = np.empty((len(first), *maps.shape[1:]), np.int32 if is_short else np.float64)
    for begin, end in pairwise([*np.flatnonzero(np.diff(counts, prepend=0)), len(counts)]):
        alike = maps[first[begin] :][: counts[begin:end].sum()].reshape(end - begin, -1, *maps.shape[1:])
        combine.reduce(alike, axis=1, dtype=sums.dtype, out=sums[begin:end])
    return sums
