"""What a format's reader says of a file, before any value is read."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

import cftime
import numpy as np

from ctc_engine.data import dates
from ctc_engine.specs.address import Address

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

    from ctc_engine.remote.stores import Store

HOUR = 3600
DAY = 24 * HOUR
TIME_UNITS = dates.EPOCH.replace("days", "seconds")
SPREADS = {"range", "standard_deviation", "variance", "sum_of_squares", "root_mean_square"}
"""CF's statistics that are no value of the quantity itself."""

Loader = Callable[[np.ndarray], np.ndarray]
"""Gives the maps at these rising positions: maps by rows by columns, still packed, NaN where missing."""


def stamp(seconds: int, calendar: str) -> str:
    """A time in `TIME_UNITS`, as YYYY-MM-DDTHH:MM."""
    return cftime.num2date(seconds, TIME_UNITS, calendar).isoformat(timespec="minutes")


def as_slice(positions: np.ndarray) -> slice | np.ndarray:
    """A slice if they run on without a gap, either way, as that needs no copy."""
    first, last, steps = int(positions[0]), int(positions[-1]), np.diff(positions)
    if (steps == 1).all():
        return slice(first, last + 1)
    return slice(first, last - 1 if last else None, -1) if (steps == -1).all() else positions


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """What messages call the file. They never show the path."""
    dataset: "xr.Dataset | None" = field(default=None, compare=False)
    """Maps in memory, to read in place of a file."""
    frame: "pd.DataFrame | None" = field(default=None, compare=False)
    """Likewise a table."""
    address: Address | None = None
    """Where to fetch it from."""
    store: "Store | None" = None
    """The Zarr store that an address turned out to be."""

    @classmethod
    def at(cls, address: Address) -> "Source":
        return cls(Path(os.devnull), str(address), address=address)

    def head(self, size: int) -> bytes:
        """The first bytes, by which a format is known. What is not a file has none."""
        if not self.path.is_file():
            return b""
        with self.path.open("rb") as stream:
            return stream.read(size)


@dataclass(frozen=True)
class Variable:
    name: str
    standard_name: str = ""
    long_name: str = ""
    units: str = ""
    statistic: str = ""
    """What was done over time, in CF's words: `mean`, `sum`, `point`; empty if the file does not say."""
    levels: tuple[float, ...] = ()
    """Pressure levels in hPa."""
    aloft: str = ""
    """In words, where it lies above the ground and on no pressure level, such as `model levels`."""
    is_derived: bool = False
    """Whether it only describes its quantity, as a spread, an error or a difference does."""
    total_of: int | None = None
    """If it is an amount, the seconds that its producer adds up in each step, however many were saved."""


class Chunks(NamedTuple):
    """What a format can only decode together."""

    in_time: np.ndarray
    """For each map, the number of its chunks along time."""
    rows: int
    columns: int
    size: int
    """The values in one, with those of other levels and members."""


@dataclass(frozen=True, eq=False)
class Stack:
    """Maps that differ only in time: one variable, level, grid, run and member, from one file."""

    lat: np.ndarray
    lon: np.ndarray
    """Both axes as stored; or on any other grid, every point's true place, as two arrays of the maps' shape.

    The maps of a reduced grid have one row.
    """
    calendar: str
    times: np.ndarray
    """Each map's valid time, in whole `TIME_UNITS`, in any order."""
    bounds: np.ndarray | None
    """The start and end of the time that each map covers, if the file says."""
    provisional: np.ndarray
    """Whether the producer calls each map preliminary."""
    resolution: float
    """The step between packed values, in the variable's units; 0 if they are not packed."""
    open: Callable[[np.ndarray, np.ndarray], AbstractContextManager[Loader]]
    """Prepares to load these rows and columns, in this order. Several threads may do so at once."""
    chunks: Chunks
    packing: tuple[float, float] = 1.0, 0.0
    """A value is a loaded number times the first, which is positive, plus the second."""
    member: int | None = None
    """Its number in an ensemble, where the control is 0. None if the file names no member."""
    start: int | None = None
    """When its forecast run began, in seconds like `times`. None for an analysis."""


class File(Protocol):
    """An open file. Its stacks stay usable after it is closed."""

    def variables(self) -> list[Variable]: ...

    def stacks(self, variable: Variable, level: float | None) -> list[Stack]:
        """The variable's maps at one of its levels, or all of them if it has none."""
