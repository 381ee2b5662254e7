"""Loading a box out of a variable's maps."""

import math

import netCDF4
import numpy as np

from ctc_engine.readers.netcdf.packing import Packing

_MAX_CACHE_BYTES = 512 * 2**20


class Box:
    def __init__(
        self,
        variable: netCDF4.Variable,
        dimensions: tuple[str | None, str, str],
        fixed: dict[str, int],
        rows: np.ndarray,
        columns: np.ndarray,
    ) -> None:
        """`dimensions` name time, latitude and longitude; `fixed` gives a position along each other one."""
        self._variable, self._dimensions, self._fixed = variable, dimensions, fixed
        self._packing = Packing(variable)
        self._rows, self._row_order = np.unique(rows, return_inverse=True)
        ascending, self._column_order = np.unique(columns, return_inverse=True)
        # A box across the stored seam is two slabs. Given as one list, it would be read column by column.
        self._slabs = np.split(ascending, np.flatnonzero(np.diff(ascending) > 1) + 1)
        variable.set_auto_maskandscale(False)
        self._cache_chunks({dimensions[1]: rows, dimensions[2]: columns})

    def _cache_chunks(self, wanted: dict[str, np.ndarray]) -> None:
        """Keep the chunks under one map, so that those long in time are not inflated for each block."""
        chunks = self._variable.chunking()
        if isinstance(chunks, list):
            lengths = dict(zip(self._variable.dimensions, chunks, strict=True))
            across = [len(np.unique(index // lengths[name])) for name, index in wanted.items()]
            count = math.prod(across)
            size = count * math.prod(chunks) * self._variable.dtype.itemsize
            self._variable.set_var_chunk_cache(min(size + 2**20, _MAX_CACHE_BYTES), 10 * count + 1009)

    def load(self, positions: np.ndarray) -> np.ndarray:
        slabs = [self._read(positions, columns) for columns in self._slabs]
        stored = slabs[0] if len(slabs) == 1 else np.concatenate(slabs, axis=2)
        for axis, order in [(1, self._row_order), (2, self._column_order)]:
            if (np.diff(order) < 0).any():
                stored = stored.take(order, axis)
        return self._packing.unpack(np.ascontiguousarray(stored))

    def _read(self, positions: np.ndarray, columns: np.ndarray) -> np.ndarray:
        wanted = dict(zip(self._dimensions, map(_index, (positions, self._rows, columns)), strict=True))
        names = self._variable.dimensions
        stored = self._variable[
            tuple(wanted[name] if name in wanted else self._fixed[name] for name in names)
        ]
        kept = [name for name in names if name in wanted]
        stored = stored.transpose([kept.index(name) for name in self._dimensions if name])
        return stored.reshape(len(positions), len(self._rows), len(columns))


def _index(rising: np.ndarray) -> slice | np.ndarray:
    return slice(rising[0], rising[-1] + 1) if rising[-1] - rising[0] < len(rising) else rising
