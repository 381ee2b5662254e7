"""Weighted sums of maps, a block of days at a time, so that memory does not follow the size of the files."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from ctc_engine import progress, threads
from ctc_engine.readers.load import slabs, tiles
from ctc_engine.readers.load.screening import Extent, Screen
from ctc_engine.readers.load.slabs import Slab, Terms
from ctc_engine.readers.maps import as_slice
from ctc_engine.readers.scan.parts import Part

_IDENTITY: dict[np.ufunc, float] = {np.add: 0.0, np.maximum: -np.inf, np.minimum: np.inf}
_MOST_AHEAD_VALUES = 2**26

# Once glibc has freed a block this large, it reuses smaller ones, and does not map each tile's memory afresh.
np.empty(31 * 2**20, np.uint8)


class Sums(NamedTuple):
    days: np.ndarray
    values: np.ndarray
    blank: np.ndarray
    """Whether one of the day's maps is all NaN or constant."""


class _Share(NamedTuple):
    """What some maps add to these days."""

    days: np.ndarray
    values: np.ndarray
    weight: np.ndarray

    def split(self, day: int) -> tuple["_Share", "_Share"]:
        at = np.searchsorted(self.days, day)
        return _Share(*(array[:at] for array in self)), _Share(*(array[at:] for array in self))


def summed(
    parts: Sequence[Part], terms: Terms, screen: Screen, combine: np.ufunc = np.add
) -> Generator[Sums]:
    """Every day in order, as float32 on our grid. Close it before the files are."""
    days = terms.day[-1] + 1
    # With each day's weights as multiples of its largest, most are 1 and a sum needs no rounding.
    unit = np.maximum.reduceat(np.abs(terms.weight), np.searchsorted(terms.day, np.arange(days)))
    cut = slabs.cut(parts, terms._replace(weight=terms.weight / unit[terms.day]))
    work = [(slab, *tile) for slab in cut for tile in slab.tiles]
    largest = max(max(len(s.terms.day) * len(r) * len(c), s.part.stack.chunks.size) for s, r, c in work)
    most = min(3 * threads.count(), _MOST_AHEAD_VALUES // largest + 1)
    blank, waiting = np.zeros(days, bool), defaultdict[Part, list[_Share]](list)
    with closing(threads.ahead(lambda one: tiles.load(*one, combine), work, most)) as loaded:
        for slab, end in zip(progress.counted(cut), [*(s.terms.day[0] for s in cut[1:]), days], strict=True):
            sums, extents = zip(*islice(loaded, len(slab.tiles)), strict=True)
            positions, which = np.unique(slab.terms.position, return_inverse=True)
            blank_maps = screen.blank(slab.part, positions, reduce(Extent.joined, extents))
            blank[slab.terms.day[blank_maps[which]]] = True
            own, first = np.unique(slab.terms.day, return_index=True)
            weight = combine.reduceat(slab.terms.weight, first)
            waiting[slab.part].append(_Share(own, _whole(slab, sums), weight))
            if ready := list(_finished(waiting, end, unit, combine)):
                finished, values, _ = _combined(ready, combine)
                yield Sums(finished, values.astype(np.float32, copy=False), blank[finished])


def _whole(slab: Slab, sums: Sequence[np.ndarray]) -> np.ndarray:
    """The tiles side by side, in the order of our grid."""
    if len(sums) == 1:
        return sums[0][_box(*map(np.argsort, slab.tiles[0]))]
    window = slab.part.window
    whole = np.empty(
        (len(sums[0]), len(window.rows), len(window.columns)), np.result_type(*{s.dtype for s in sums})
    )
    for tile, own in zip(slab.tiles, sums, strict=True):
        whole[_box(*tile)] = own
    return whole


def _box(rows: np.ndarray, columns: np.ndarray) -> tuple[slice | np.ndarray, ...]:
    down = as_slice(rows)
    return slice(None), *((down, as_slice(columns)) if isinstance(down, slice) else np.ix_(rows, columns))


def _finished(
    waiting: dict[Part, list[_Share]], end: int, unit: np.ndarray, combine: np.ufunc
) -> Iterator[_Share]:
    """Take out the days before `end`. Each is converted and regridded once, and not map by map."""
    for part in list(waiting):
        halves = [share.split(end) for share in waiting.pop(part)]
        if unfinished := [later for _, later in halves if len(later.days)]:
            waiting[part] = unfinished
        if done := [earlier for earlier, _ in halves if len(earlier.days)]:
            days, numbers, weight = _combined(done, combine)
            if (unit[days] != 1).any():
                numbers, weight = numbers * unit[days, None, None], weight * unit[days]
            values = part.converted(numbers, weight[:, None, None]).reshape(len(days), -1)
            yield _Share(days, part.window.apply(values), weight)


def _combined(shares: list[_Share], combine: np.ufunc) -> _Share:
    if len(shares) == 1:
        return shares[0]
    days, nothing = np.unique(np.concatenate([share.days for share in shares])), _IDENTITY[combine]
    values, weight = np.full((len(days), *shares[0].values.shape[1:]), nothing), np.full(len(days), nothing)
    for share in shares:
        rows = as_slice(np.searchsorted(days, share.days))
        values[rows], weight[rows] = combine(values[rows], share.values), combine(weight[rows], share.weight)
    return _Share(days, values, weight)
