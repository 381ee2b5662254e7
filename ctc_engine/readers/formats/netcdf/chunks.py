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
from ctc_engine.readers.formats.chunked import Chunked, joined

_SHUFFLE, _DEFLATE = h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE
_UNUSUAL = OSError, RuntimeError, KeyError, ValueError, deflate.DeflateError
_CACHED_VALUES = 2**18


class Inflater(ExitStack):
    """Opens the file when it is first needed, and holds it until closed."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._file: h5py.File | None = None
        self._chunked: dict[str, Chunked] = {}

    def read(
        self, name: str, shape: tuple[int, ...], library: Callable[[cf.Index], np.ndarray], index: cf.Index
    ) -> np.ndarray:
        with suppress(*_UNUSUAL):
            return self._variable(name, shape).read(index)
        return library(index)

    def _variable(self, name: str, shape: tuple[int, ...]) -> Chunked:
        with ALONE:
            if self._file is None:
                # As a stream, since HDF5 may already have the path open for NetCDF, with other settings.
                self._file = self.enter_context(h5py.File(self.enter_context(self._path.open("rb", 0))))
            if name not in self._chunked:
                self._chunked[name] = _chunked(self._file[name], shape)
            return self._chunked[name]


def _chunked(dataset: h5py.Dataset, shape: tuple[int, ...]) -> Chunked:
    storage, chunk, dtype = dataset.id.get_create_plist(), dataset.chunks, dataset.dtype
    filters = [storage.get_filter(number)[0] for number in range(storage.get_nfilters())]
    if filters not in ([_DEFLATE], [_SHUFFLE, _DEFLATE]) or dataset.shape != shape:
        raise ValueError
    size = math.prod(chunk) * dtype.itemsize

    def inflated(numbers: list[tuple[int, ...]]) -> np.ndarray:
        corners = map(tuple, np.multiply(numbers, chunk).tolist())
        with ALONE:
            skipped, compressed = zip(*map(dataset.id.read_direct_chunk, corners), strict=True)
        if any(skipped):
            raise ValueError
        stored = joined([deflate.zlib_decompress(one, size) for one in compressed], size)
        planes = stored.reshape(len(numbers), dtype.itemsize, -1)
        return (_unshuffled(planes) if _SHUFFLE in filters else stored).view(dtype)

    return Chunked(shape, chunk, inflated)


def _unshuffled(planes: np.ndarray) -> np.ndarray:
    """A shuffled chunk holds the first byte of every value, then every second byte, and so on.

    Pairs of planes are joined as wider integers, which NumPy does far faster than it moves single bytes.
    """
    chunks, width, size = planes.shape
    values, together = np.empty((chunks, size), f"<u{width}"), _CACHED_VALUES // size + 1
    for first, start in product(range(0, chunks, together), range(0, size, _CACHED_VALUES)):
        block = slice(first, first + together), ..., slice(start, start + _CACHED_VALUES)
        woven = planes[block]
        while woven.shape[1] > 1:
            bits, wider = 8 * woven.itemsize, woven.astype(f"u{2 * woven.itemsize}")
            woven = wider[:, 1::2]
            woven *= 1 << bits
            woven |= wider[:, ::2]
        values[block] = woven[:, 0]
    return values
