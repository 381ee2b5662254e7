"""Loading a box out of a variable's maps."""

import numpy as np

from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.formats.cf.packing import Packing

_MAX_AHEAD_BYTES = 256 * 2**20


class Box:
    def __init__(
        self,
        variable: Array,
        dimensions: tuple[str | None, str | None, str],
        fixed: dict[str, int],
        rows: np.ndarray,
        columns: np.ndarray,
    ) -> None:
        """`dimensions` name time, rows and columns; `fixed` gives a position along each other one."""
        self._variable, self._dimensions, self._fixed = variable, dimensions, fixed
        self._packing = Packing(variable)
        self._rows, row_order = np.unique(rows, return_inverse=True)
        ascending, column_order = np.unique(columns, return_inverse=True)
        self._row_order, self._column_order = _index(row_order), _index(column_order)
        # A box across the stored seam is two slabs. Given as one list, it would be read column by column.
        self._slabs = np.split(ascending, np.flatnonzero(np.diff(ascending) > 1) + 1)
        most = _MAX_AHEAD_BYTES // (len(rows) * len(columns) * variable.dtype.itemsize)
        self._ahead = min(variable.chunks.get(dimensions[0] or "", 1), most)
        self._kept = -1, np.empty(0)

    def load(self, positions: np.ndarray) -> np.ndarray:
        if self._ahead > len(positions):
            groups = np.split(positions, np.flatnonzero(np.diff(positions // self._ahead)) + 1)
            stored = _joined([self._chunk(g[0] // self._ahead)[g % self._ahead] for g in groups], 0)
        else:
            stored = self._maps(positions)
        values = self._packing.unpack(stored)[:, self._row_order]
        columns = self._column_order
        return values[..., columns] if isinstance(columns, slice) else values.take(columns, axis=2)

    def _chunk(self, number: int) -> np.ndarray:
        """The box through a chunk that is long in time, kept so that each block need not inflate it."""
        if self._kept[0] != number:
            begin, length = number * self._ahead, self._variable.sizes[self._dimensions[0] or ""]
            self._kept = number, self._maps(np.arange(begin, min(begin + self._ahead, length)))
        return self._kept[1]

    def _maps(self, positions: np.ndarray) -> np.ndarray:
        return _joined([self._read(positions, columns) for columns in self._slabs], 2)

    def _read(self, positions: np.ndarray, columns: np.ndarray) -> np.ndarray:
        wanted = dict(zip(self._dimensions, map(_index, (positions, self._rows, columns)), strict=True))
        names = self._variable.dimensions
        stored = self._variable.read(tuple(wanted[n] if n in wanted else self._fixed[n] for n in names))
        kept = [name for name in names if name in wanted]
        stored = stored.transpose([kept.index(name) for name in self._dimensions if name])
        return stored.reshape(len(positions), len(self._rows), len(columns))


def _joined(pieces: list[np.ndarray], axis: int) -> np.ndarray:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces, axis)


def _index(positions: np.ndarray) -> slice | np.ndarray:
    """A slice if they run on without a gap, either way, as that needs no copy."""
    first, last, steps = int(positions[0]), int(positions[-1]), np.diff(positions)
    if (steps == 1).all():
        return slice(first, last + 1)
    return slice(first, last - 1 if last else None, -1) if (steps == -1).all() else positions
