"""A thread's work on one tile of a slab: its maps are loaded, converted, measured and summed by day."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.load import screening
from ctc_engine.readers.load.screening import Extent
from ctc_engine.readers.load.slabs import Slab, Terms
from ctc_engine.readers.maps import as_slice


class Tile(NamedTuple):
    sums: np.ndarray
    """The slab's days by points."""
    extent: Extent
    """Of its maps, in the order of their positions."""


def load(slab: Slab, rows: np.ndarray, columns: np.ndarray, combine: np.ufunc) -> Tile:
    part = slab.part
    positions, which = np.unique(slab.terms.position, return_inverse=True)
    values = part.load(positions, part.window.rows[rows], part.window.columns[columns])
    return Tile(_by_day(values[as_slice(which)], slab.terms, combine), screening.extent(part, values))


def _by_day(values: np.ndarray, terms: Terms, combine: np.ufunc) -> np.ndarray:
    """Sums of float32 in float64 are exact, so they do not depend on how the maps were cut into slabs."""
    if (terms.weight != 1).any():
        values = values * terms.weight[:, None]
    _, first, counts = np.unique(terms.day, return_index=True, return_counts=True)
    if len(first) == len(values):
        return np.ascontiguousarray(values)
    sums = np.empty((len(first), values.shape[1]))
    for begin, end in pairwise([*np.flatnonzero(np.diff(counts, prepend=0)), len(counts)]):
        alike = values[first[begin] :][: (end - begin) * counts[begin]].reshape(
            end - begin, counts[begin], -1
        )
        combine.reduce(alike, axis=1, dtype=np.float64, out=sums[begin:end])
    return sums
