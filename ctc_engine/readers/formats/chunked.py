"""A selection from an array whose chunks we decode ourselves, on any thread."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.formats import cf
from ctc_engine.readers.maps import as_slice

_MOST_VALUES = 5 * 2**20
"""Decoded at once. A small box is cut out of each such lot before the next is decoded."""


class Chunked(NamedTuple):
    shape: tuple[int, ...]
    chunk: tuple[int, ...]
    decoded: Callable[[list[tuple[int, ...]]], np.ndarray]
    """The values of the chunks with these numbers along each axis, one chunk after another."""

    def read(self, index: cf.Index) -> np.ndarray:
        wanted = [np.arange(size)[at] for size, at in zip(self.shape, index, strict=True)]
        values = self._at([np.atleast_1d(axis) for axis in wanted])
        return values.reshape([len(axis) for axis in wanted if axis.ndim])

    def _at(self, wanted: list[np.ndarray]) -> np.ndarray:
        numbers = [sorted(set((axis // n).tolist())) for axis, n in zip(wanted, self.chunk, strict=True)]
        counts = list(map(len, numbers))
        if max(counts) > 1 and math.prod(counts) * math.prod(self.chunk) > _MOST_VALUES:
            longest = int(np.argmax(counts))
            ends = np.flatnonzero(np.diff(wanted[longest] // self.chunk[longest])) + 1
            halves = np.split(wanted[longest], [ends[len(ends) // 2]])
            parts = [self._at([*wanted[:longest], half, *wanted[longest + 1 :]]) for half in halves]
            return np.concatenate(parts, longest)
        values = self.decoded(list(product(*numbers))).reshape(*counts, *self.chunk)
        values = values.transpose(np.arange(values.ndim).reshape(2, -1).T.ravel())
        values = values.reshape(np.multiply(counts, self.chunk))
        for axis, (at, own, length) in enumerate(zip(wanted, numbers, self.chunk, strict=True)):
            places = np.searchsorted(own, at // length) * length + at % length
            values = values[(*[slice(None)] * axis, as_slice(places))]
        return values


def joined(chunks: Sequence[bytes | bytearray], size: int) -> np.ndarray:
    """As an array of bytes. Raises `ValueError` unless each has this many."""
    if {len(one) for one in chunks} != {size}:
        raise ValueError
    return np.frombuffer(chunks[0] if len(chunks) == 1 else bytearray().join(chunks), np.uint8)
