"""How the work of loading is cut, so that each stored chunk is decoded once and every core has a share.

A slab is a run of one part's maps, and a tile is some rows and columns of it. Both end where chunks do.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.scan.parts import Part

_TILE_VALUES = 2**21
"""Enough to outweigh the calls that a tile costs, and few enough to stay in the processor's cache."""
_DECODED_VALUES = 2**21, 2**24
_LEAST_SLABS = 16
"""A small box may be cut from large chunks. Within those bounds, they are decoded in this many lots."""
_MOST_SUMS = 2**25
"""The values of unfinished days that are held. Chunks that are longer in time are decoded again."""


class Terms(NamedTuple):
    """The maps that make up some days. The days are counted from 0, and come in order."""

    day: np.ndarray
    part: np.ndarray
    position: np.ndarray
    weight: np.ndarray


class Slab(NamedTuple):
    part: Part
    terms: Terms
    tiles: list[tuple[np.ndarray, np.ndarray]]
    """Places among the rows and the columns of the part's window, in the order in which they are stored."""


def cut(parts: Sequence[Part], terms: Terms) -> list[Slab]:
    """In the order of their first days."""
    order = np.argsort(terms.part, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(terms.part[order])) + 1)
    owned = [(parts[terms.part[group[0]]], Terms(*(array[group] for array in terms))) for group in groups]
    decoded = sum(len(own.day) * _decoded_points(part) for part, own in owned)
    lot = int(np.clip(decoded // _LEAST_SLABS, *_DECODED_VALUES))
    parts_a_day = sum(len(np.unique(own.day)) for _, own in owned) // (terms.day[-1] + 1)
    slabs = [slab for part, own in owned for slab in _of_part(part, own, lot, _MOST_SUMS // parts_a_day)]
    return sorted(slabs, key=lambda slab: slab.terms.day[0])


def _of_part(part: Part, terms: Terms, lot: int, most_sums: int) -> Iterator[Slab]:
    least = max(min(_TILE_VALUES // part.window.points, lot // _decoded_points(part)), 1)
    starts = np.flatnonzero(np.diff(part.stack.chunks.in_time[terms.position], prepend=-1))
    starts = starts[np.unique(starts // least, return_index=True)[1]]
    most_days = most_sums // part.window.points + 1
    for begin, end in pairwise([*starts.tolist(), len(terms.day)]):
        while begin < end:
            stop = min(end, int(np.searchsorted(terms.day, terms.day[begin] + most_days)))
            yield Slab(part, Terms(*(array[begin:stop] for array in terms)), _tiles(part, stop - begin))
            begin = stop


def _tiles(part: Part, maps: int) -> list[tuple[np.ndarray, np.ndarray]]:
    window, chunks = part.window, part.stack.chunks
    height, width = min(chunks.rows, len(window.rows)), min(chunks.columns, len(window.columns))
    if maps * len(window.rows) * len(window.columns) <= 2 * _TILE_VALUES:
        return [(np.argsort(window.rows), np.argsort(window.columns))]
    across = _TILE_VALUES // (maps * height * width) or 1
    down = _TILE_VALUES // (maps * height * len(window.columns)) or 1
    return list(
        product(_bands(window.rows, down * chunks.rows), _bands(window.columns, across * chunks.columns))
    )


def _bands(stored: np.ndarray, length: int) -> list[np.ndarray]:
    order = np.argsort(stored)
    return np.split(order, np.flatnonzero(np.diff(stored[order] // length)) + 1)


def _decoded_points(part: Part) -> int:
    window, chunks = part.window, part.stack.chunks
    down, across = np.unique(window.rows // chunks.rows), np.unique(window.columns // chunks.columns)
    return len(down) * chunks.rows * len(across) * chunks.columns
