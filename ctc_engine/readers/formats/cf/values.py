"""Loading a box out of a variable's maps."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.formats.cf import handles
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.formats.cf.packing import Packing
from ctc_engine.readers.maps import Loader, as_slice


class Line(NamedTuple):
    """Where a stack's maps lie in a file."""

    opener: handles.Opener
    variable: str
    dimensions: tuple[str | None, str | None, str]
    """Those of time, rows and columns."""
    fixed: dict[str, int]
    """A position along each other one."""
    varied: tuple[str, ...]
    """Those of them along which other stacks lie, the members' first."""
    along: np.ndarray
    """Each map's position in time."""

    @contextmanager
    def open(self, rows: np.ndarray, columns: np.ndarray) -> Iterator[Loader]:
        with handles.group(self.opener) as group:
            yield Box(group.arrays[self.variable], self, rows, columns).load


class Box:
    def __init__(self, variable: Array, line: Line, rows: np.ndarray, columns: np.ndarray) -> None:
        self._variable, self._line = variable, line
        self._packing = Packing(variable)
        self._rows, row_order = np.unique(rows, return_inverse=True)
        self._columns, column_order = np.unique(columns, return_inverse=True)
        self._row_order, self._column_order = as_slice(row_order), as_slice(column_order)

    def load(self, positions: np.ndarray) -> np.ndarray:
        values = self._packing.numbers(self._read(self._line.along[positions]))
        values, columns = values[:, self._row_order], self._column_order
        return values[..., columns] if isinstance(columns, slice) else values.take(columns, axis=2)

    def _read(self, positions: np.ndarray) -> np.ndarray:
        line, names, box = self._line, self._variable.dimensions, (positions, self._rows, self._columns)
        wanted = dict(zip(line.dimensions, map(as_slice, box), strict=True))
        stored = handles.siblings().read(
            self._variable,
            tuple(wanted[name] if name in wanted else line.fixed[name] for name in names),
            {name: line.fixed[name] for name in line.varied if name in names and name not in wanted},
            (line.opener, line.dimensions, line.varied, *(axis.tobytes() for axis in box)),
            len(positions) * len(self._rows) * len(self._columns),
        )
        kept = [name for name in names if name in wanted]
        stored = stored.transpose([kept.index(name) for name in line.dimensions if name])
        return stored.reshape(len(positions), len(self._rows), len(self._columns))
