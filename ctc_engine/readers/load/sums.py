"""Weighted sums of maps, a block of days at a time, so that memory does not follow the size of the files."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.numerics import threads
from ctc_engine.readers.load import slabs, tiles
from ctc_engine.readers.load.screening import Extent, Screen
from ctc_engine.readers.load.slabs import Slab, Terms
from ctc_engine.readers.maps import as_slice
from ctc_engine.readers.regrid.windows import Window
from ctc_engine.readers.scan.parts import Part

_IDENTITY: dict[np.ufunc, float] = {np.add: 0, np.maximum: -np.inf, np.minimum: np.inf}
_MOST_AHEAD_VALUES = 2**26


class Sums(NamedTuple):
    days: np.ndarray
    values: np.ndarray
    blank: np.ndarray
    """Whether one of the day's maps is all NaN or constant."""


class _Share(NamedTuple):
    """What some maps add to these days."""

    days: np.ndarray
    values: np.ndarray

    def split(self, day: int) -> tuple["_Share", "_Share"]:
        at = np.searchsorted(self.days, day)
        return _Share(self.days[:at], self.values[:at]), _Share(self.days[at:], self.values[at:])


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
    blank, waiting = np.zeros(days, bool), defaultdict[Window, list[_Share]](list)
    with closing(threads.ahead(lambda one: tiles.load(*one, combine), work, most)) as loaded:
        for slab, end in zip(progress.counted(cut), [*(s.terms.day[0] for s in cut[1:]), days], strict=True):
            share, extent = _whole(slab, loaded)
            positions, which = np.unique(slab.terms.position, return_inverse=True)
            blank[slab.terms.day[screen.blank(slab.part, positions, extent)[which]]] = True
            waiting[slab.part.window].append(share)
            if gridded := list(_finished(waiting, end, unit, combine)):
                finished, values = _combined(gridded, combine)
                yield Sums(finished, values.astype(np.float32, copy=False), blank[finished])


def _whole(slab: Slab, loaded: Iterator[tiles.Tile]) -> tuple[_Share, Extent]:
    days, window = np.unique(slab.terms.day), slab.part.window
    sums, extent = next(loaded)
    if len(slab.tiles) == 1:
        return _Share(days, sums), extent
    whole = np.empty((len(days), len(window.rows), len(window.columns)), sums.dtype)
    for number, (rows, columns) in enumerate(slab.tiles):
        if number:
            sums, more = next(loaded)
            extent = extent.joined(more)
        down, across = as_slice(rows), as_slice(columns)
        place = (down, across) if isinstance(down, slice) else (rows[:, None], columns)
        whole[:, *place] = sums.reshape(len(days), len(rows), len(columns))
    return _Share(days, whole.reshape(len(days), -1)), extent


def _finished(
    waiting: dict[Window, list[_Share]], end: int, unit: np.ndarray, combine: np.ufunc
) -> Iterator[_Share]:
    """Take out the days before `end`. Each is regridded once, and not map by map."""
    for window, shares in waiting.items():
        halves = [share.split(end) for share in shares]
        shares[:] = [later for _, later in halves if len(later.days)]
        if done := [earlier for earlier, _ in halves if len(earlier.days)]:
            days, values = _combined(done, combine)
            yield _Share(days, window.apply(values if (unit[days] == 1).all() else values * unit[days, None]))


def _combined(shares: list[_Share], combine: np.ufunc) -> _Share:
    if len(shares) == 1:
        return shares[0]
    days = np.unique(np.concatenate([share.days for share in shares]))
    values = np.full((len(days), shares[0].values.shape[1]), _IDENTITY[combine], np.float64)
    for share in shares:
        rows = as_slice(np.searchsorted(days, share.days))
        values[rows] = combine(values[rows], share.values)
    return _Share(days, values)
