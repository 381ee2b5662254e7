"""The daily field: what every reader gives and everything else takes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import PlainSerializer, PlainValidator, model_validator

from ctc_engine.data import dates
from ctc_engine.data.daily import Daily, Description
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Region
from ctc_engine.specs.dataset import Quantity

if TYPE_CHECKING:
    import xarray as xr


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


@dataclass(frozen=True, eq=False, repr=False)
class Field(Daily):
    """One map a day, as `read` gives it. Every call takes it as data, without reading it again.

    Examples
    --------
    >>> ctc.read(maps).values.shape
    (120, 135)
    """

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

    def __repr__(self) -> str:
        others = f", with {len(self.others)} more variables" if self.others else ""
        return self._repr(f"{len(self.grid.lat)} x {len(self.grid.lon)} points{others}")

    def to_xarray(self) -> "xr.DataArray":
        """Copy the maps into xarray. `read` gives the same values and dates back.

        Returns
        -------
        xarray.DataArray
            By `time`, `lat` and `lon` (degrees), in hPa, m, degC or mm/day; any other quantity keeps its own
            units. Times are cftime's unless the calendar is Gregorian. A day without data is left out, or if
            most days lie apart is NaN. Provisional days have an `expver` of 5, as in ERA5.
            Further variables are in `others`.

        Examples
        --------
        >>> array = ctc.read(maps).to_xarray()
        >>> array.dims, array.units
        (('time', 'lat', 'lon'), 'hPa')
        """
        from ctc_engine.data import labelled  # Files are read without xarray, which is slow to import.

        axes = {"time": labelled.time_index(self.dates, self.calendar, "time"), **self.grid.coordinates}
        maps = labelled.array(self.values.reshape(-1, *self.grid.shape), axes, self.quantity, self.variable)
        numbers = dates.ordinals(self.dates, self.calendar)
        if np.count_nonzero(np.diff(numbers) > 1) * 2 >= len(numbers) - 1:
            # Without the blank days between them, scattered days would be read as means of longer periods.
            days = dates.from_ordinals(np.arange(numbers[0], numbers[-1] + 1), self.calendar)
            maps = maps.reindex(time=labelled.time_index(days, self.calendar, "time"))
        if not self.provisional:
            return maps
        provisional = np.isin(labelled.dates_of(maps.time), list(self.provisional))
        return maps.assign_coords(expver=("time", np.where(provisional, 5, 1)))

    @property
    def extent(self) -> Region:
        return self.grid.extent

    @property
    def variables(self) -> tuple["Field", ...]:
        return self, *self.others

    def during(self, first: int, last: int) -> "Field":
        """This variable's days from one date to another, with no copy."""
        days = slice(self.dates.searchsorted(first), self.dates.searchsorted(last, "right"))
        return replace(self, values=self.values[days], dates=self.dates[days])

    def joined(self, other: "Field") -> "Field":
        """This field with one more variable, which may have another grid and other days."""
        if not dates.same_calendar(self.calendar, other.calendar):
            raise InputError(
                "mixed_calendars",
                f"{self.variable}'s calendar is {self.calendar}, and {other.variable}'s {other.calendar}. "
                "Variables that are classified together need the same.",
            )
        return replace(self, others=(*self.others, other))
