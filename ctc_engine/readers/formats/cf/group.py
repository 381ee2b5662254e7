"""Named arrays with attributes, which a file may leave out or give any type."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ctc_engine.errors import InputError

Index = tuple[int | slice | np.ndarray, ...]


def in_halves(read: Callable[[Index], np.ndarray], index: Index) -> np.ndarray:
    """A box across the stored seam is two runs of columns. NetCDF would read a list column by column."""
    kept = [axis for axis, at in enumerate(index) if not isinstance(at, int | np.integer)]
    for place, axis in enumerate(kept):
        if isinstance(at := index[axis], np.ndarray) and len(gaps := np.flatnonzero(np.diff(at) != 1)) == 1:
            halves = (slice(run[0], run[-1] + 1) for run in np.split(at, gaps + 1))
            return np.concatenate([read((*index[:axis], half, *index[axis + 1 :])) for half in halves], place)
    return read(index)


@dataclass(frozen=True, eq=False)
class _Annotated:
    attributes: Mapping[str, Any]

    def text(self, name: str) -> str:
        """The attribute's first line: NCEP adds a code on a second."""
        return str(self.attributes.get(name, "")).strip().partition("\n")[0]

    def numbers(self, name: str) -> np.ndarray:
        """The attribute's values in their stored type, or none."""
        values = np.ravel(self.attributes.get(name, []))
        try:
            return values if values.dtype.kind in "iuf" else values.astype(float)
        except (ValueError, TypeError):
            raise InputError(
                "unreadable_file", f"Its attribute `{name}` is `{self.text(name)[:60]}`. Make it a number."
            ) from None


@dataclass(frozen=True, eq=False)
class Group(_Annotated):
    nested: tuple[str, ...]
    """The names of the groups within."""
    arrays: dict[str, "Array"] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Array(_Annotated):
    group: Group
    name: str
    sizes: dict[str, int]
    chunks: dict[str, int]
    """Lengths by dimension. An array stored in one piece has no chunks."""
    dtype: np.dtype
    unwritten: float | None
    """What is read where nothing was written, if that marks it as missing."""
    read: Callable[[Index], np.ndarray]
    """The values as stored. Each dimension is indexed on its own. Several threads may read at once."""

    @property
    def dimensions(self) -> tuple[str, ...]:
        return tuple(self.sizes)

    @property
    def ndim(self) -> int:
        return len(self.sizes)

    @property
    def size(self) -> int:
        return math.prod(self.sizes.values())

    def at(self, fixed: Mapping[str, int]) -> "Array":
        """At these positions, and without their dimensions."""

        def read(index: Index) -> np.ndarray:
            rest = iter(index)
            return self.read(tuple(fixed[name] if name in fixed else next(rest) for name in self.sizes))

        return replace(self, sizes={n: size for n, size in self.sizes.items() if n not in fixed}, read=read)

    def with_units_of(self, other: "Array") -> "Array":
        return replace(self, attributes={**self.attributes, "units": other.text("units")})

    def whole(self) -> np.ndarray:
        return np.array(self.read((slice(None),) * self.ndim))
