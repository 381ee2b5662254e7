"""Compressed chunks, inflated here and not by HDF5, which works on one thread and with the slower zlib.

Whatever is out of the ordinary is left to the library: other filters, unwritten chunks and damaged ones.
So both give the same values, and refuse the same files.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path

import deflate
import h5py
import numpy as np

from ctc_engine.readers.formats import cf
from ctc_engine.readers.formats.cf.handles import ALONE
from ctc_engine.readers.maps import as_slice

_SHUFFLE, _DEFLATE = h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE
_UNUSUAL = OSError, RuntimeError, KeyError, ValueError, deflate.DeflateError
_MOST_VALUES = 2**24
_CACHED_VALUES = 2**18


class Inflater(ExitStack):
    """Opens the file when it is first needed, and holds it until closed."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._file: h5py.File | None = None
        self._chunked: dict[str, _Chunked] = {}

    def read(
        self, name: str, shape: tuple[int, ...], library: Callable[[cf.Index], np.ndarray], index: cf.Index
    ) -> np.ndarray:
        with suppress(*_UNUSUAL):
            wanted = [np.arange(size)[at] for size, at in zip(shape, index, strict=True)]
            values = self._variable(name, shape).read([np.atleast_1d(axis) for axis in wanted])
            return values.reshape([len(axis) for axis in wanted if axis.ndim])
        return library(index)

    def _variable(self, name: str, shape: tuple[int, ...]) -> "_Chunked":
        with ALONE:
            if self._file is None:
                # As a stream, since HDF5 may already have the path open for NetCDF, with other settings.
                self._file = self.enter_context(h5py.File(self.enter_context(self._path.open("rb", 0))))
            if name not in self._chunked:
                self._chunked[name] = _Chunked(self._file[name], shape)
            return self._chunked[name]


class _Chunked:
    def __init__(self, dataset: h5py.Dataset, shape: tuple[int, ...]) -> None:
        storage = dataset.id.get_create_plist()
        filters = [storage.get_filter(number)[0] for number in range(storage.get_nfilters())]
        if filters not in ([_DEFLATE], [_SHUFFLE, _DEFLATE]) or dataset.shape != shape:
            raise ValueError
        self._id, self._dtype, self._chunk = dataset.id, dataset.dtype, dataset.chunks
        self._shuffled, self._size = _SHUFFLE in filters, math.prod(dataset.chunks)

    def read(self, wanted: list[np.ndarray]) -> np.ndarray:
        """The values at these positions along each axis."""
        numbers = [np.unique(axis // length) for axis, length in zip(wanted, self._chunk, strict=True)]
        counts = list(map(len, numbers))
        if max(counts) > 1 and math.prod(counts) * self._size > _MOST_VALUES:
            longest = int(np.argmax(counts))
            halves = np.array_split(wanted[longest], 2)
            return np.concatenate(
                [self.read([*wanted[:longest], half, *wanted[longest + 1 :]]) for half in halves], longest
            )
        corners = product(
            *((own * length).tolist() for own, length in zip(numbers, self._chunk, strict=True))
        )
        values = self._inflated(list(corners)).reshape(*counts, *self._chunk)
        values = values.transpose(np.arange(values.ndim).reshape(2, -1).T.ravel())
        values = values.reshape(np.multiply(counts, self._chunk))
        for axis, (at, own, length) in enumerate(zip(wanted, numbers, self._chunk, strict=True)):
            places = np.searchsorted(own, at // length) * length + at % length
            values = values[(*[slice(None)] * axis, as_slice(places))]
        return values

    def _inflated(self, corners: list[tuple[int, ...]]) -> np.ndarray:
        """Chunks by values."""
        with ALONE:
            skipped, compressed = zip(*map(self._id.read_direct_chunk, corners), strict=True)
        width = self._dtype.itemsize
        chunks = [deflate.zlib_decompress(one, self._size * width) for one in compressed]
        if any(skipped) or any(len(one) != self._size * width for one in chunks):
            raise ValueError
        stored = np.frombuffer(chunks[0] if len(chunks) == 1 else bytearray().join(chunks), np.uint8)
        if self._shuffled:
            stored = _unshuffled(stored.reshape(len(chunks), width, self._size))
        return stored.view(self._dtype)


def _unshuffled(planes: np.ndarray) -> np.ndarray:
    """A shuffled chunk holds the first byte of every value, then every second byte, and so on.

    Pairs of planes are joined as wider integers, which NumPy does far faster than it moves single bytes.
    """
    chunks, width, size = planes.shape
    values, together = np.empty((chunks, size), f"<u{width}"), _CACHED_VALUES // size + 1
    for first, start in product(range(0, chunks, together), range(0, size, _CACHED_VALUES)):
        block = slice(first, first + together), ..., slice(start, start + _CACHED_VALUES)
        joined = planes[block]
        while joined.shape[1] > 1:
            bits, wider = 8 * joined.itemsize, joined.astype(f"u{2 * joined.itemsize}")
            joined = wider[:, 1::2]
            joined *= 1 << bits
            joined |= wider[:, ::2]
        values[block] = joined[:, 0]
    return values
