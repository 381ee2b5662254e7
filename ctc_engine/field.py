"""The daily field: what every reader gives and everything else takes."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ctc_engine import dates
from ctc_engine.errors import InputError
from ctc_engine.grid import Grid
from ctc_engine.specs.dataset import DatasetReport, Quantity

VALUES = "values.npy"
_DESCRIPTION = "field.json"


class _Description(BaseModel):
    format: int = 1
    dates: list[int]
    provisional: list[int]
    calendar: str
    lat: list[float]
    lon: list[float]
    quantity: Quantity
    variable: str
    notes: list[str]
    span: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class Field:
    """One map a day. A day without data has no row, and a point without data is NaN."""

    values: np.ndarray
    """float32, C order, days by points, in the quantity's units. Often a read-only memory map."""
    dates: np.ndarray
    """YYYYMMDD, rising."""
    calendar: str
    """`standard` (for all Gregorian names), `noleap`, `all_leap`, `360_day` or `julian`.

    A record that starts before the reform of 1582 keeps `proleptic_gregorian`, as its dates differ.
    """
    grid: Grid
    quantity: Quantity
    variable: str
    provisional: frozenset[int] = frozenset()
    """The dates whose data the producer calls preliminary."""
    notes: tuple[str, ...] = ()
    span: tuple[int, int] | None = None
    """The first and last date of the files' time axis, which may reach past the days with data."""
    others: tuple["Field", ...] = ()
    """Further variables to classify together with this one. They are saved on their own."""

    @property
    def variables(self) -> tuple["Field", ...]:
        return self, *self.others

    def joined(self, other: "Field") -> "Field":
        """This field with one more variable, which may have another grid and other days."""
        if not dates.same_calendar(self.calendar, other.calendar):
            raise InputError(
                "mixed_calendars",
                f"{self.variable}'s calendar is {self.calendar}, and {other.variable}'s {other.calendar}. "
                "Variables that are classified together need the same.",
            )
        return replace(self, others=(*self.others, other))

    def report(self) -> DatasetReport:
        start, end = self.span or self.dates[[0, -1]]
        first, last = dates.ordinals(np.array([start, end]), self.calendar)
        return DatasetReport(
            variable=self.variable,
            quantity=self.quantity.name,
            level=self.quantity.level,
            units=self.quantity.units,
            calendar=self.calendar,
            start=dates.iso(start),
            end=dates.iso(end),
            days=len(self.dates),
            points=self.values.shape[1],
            extent=self.grid.extent,
            missing_days=last - first + 1 - len(self.dates),
            notes=list(self.notes),
        )

    def save(self, folder: Path) -> None:
        """Write the field into a folder. Values that a reader already put there are left in place."""
        if getattr(self.values, "filename", None) != (folder / VALUES).resolve():
            np.save(folder / VALUES, self.values)
        description = _Description(
            dates=self.dates.tolist(),
            provisional=sorted(self.provisional),
            calendar=self.calendar,
            lat=self.grid.lat.tolist(),
            lon=self.grid.lon.tolist(),
            quantity=self.quantity,
            variable=self.variable,
            notes=list(self.notes),
            span=self.span,
        )
        (folder / _DESCRIPTION).write_bytes(description.model_dump_json().encode())

    @classmethod
    def open(cls, folder: Path) -> "Field":
        """Map a saved field into memory, without reading its values."""
        saved = _Description.model_validate_json((folder / _DESCRIPTION).read_bytes())
        return cls(
            values=np.load(folder / VALUES, mmap_mode="r"),
            dates=np.array(saved.dates, np.int32),
            calendar=saved.calendar,
            grid=Grid(np.array(saved.lat), np.array(saved.lon)),
            quantity=saved.quantity,
            variable=saved.variable,
            provisional=frozenset(saved.provisional),
            notes=tuple(saved.notes),
            span=saved.span,
        )
