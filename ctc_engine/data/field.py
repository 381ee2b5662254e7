"""The daily field: what every reader gives and everything else takes."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from pydantic import PlainSerializer, PlainValidator, model_validator

from ctc_engine.data import dates
from ctc_engine.data.daily import Daily, Description
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Region
from ctc_engine.specs.dataset import Quantity


class _Description(Description):
    grid: Annotated[
        Grid,
        PlainValidator(lambda axes: axes if isinstance(axes, Grid) else Grid(*map(np.array, axes))),
        PlainSerializer(lambda grid: [grid.lat.tolist(), grid.lon.tolist()]),
    ]
    provisional: frozenset[int]
    forecast: frozenset[int] = frozenset()
    samples: dict[int, int] | None = None
    span: tuple[int, int] | None

    @model_validator(mode="after")
    def _from_format_1(self) -> Self:
        """It kept no leads, but noted that a forecast was read."""
        if self.format == 1 and any(note.startswith("Read a forecast") for note in self.notes):
            self.forecast = frozenset(sorted(self.provisional)[1:])
        return self


@dataclass(frozen=True, eq=False)
class Field(Daily):
    """One map a day."""

    file, description = "field.json", _Description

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
    forecast: frozenset[int] = frozenset()
    """The dates with a map from beyond the first 24 hours of a forecast run."""
    samples: dict[int, int] | None = None
    """By date, the instants that a day was made of; no entry if it came as a mean. None if unknown."""

    @property
    def extent(self) -> Region:
        return self.grid.extent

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
