"""How to read files into a daily field, and the report on what was read."""

from typing import Literal

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date, Period, Region, Spec
from ctc_engine.specs.table import TableSpec

Accumulation = Literal["day", "step", "since_midnight", "running"]
KnownQuantity = Literal["sea_level_pressure", "geopotential_height", "temperature", "precipitation", "other"]


class DatasetSpec(Spec):
    """Each field is needed only where the files leave a doubt, or to read less than all."""

    variable: str | None = Field(None, description="The variable's name in the files.")
    quantity: KnownQuantity | None = Field(
        None,
        description="What it measures, whatever it is called. `other`, as for anomalies, keeps its units.",
    )
    level: float | None = Field(None, gt=0, description="A pressure level, in hPa.")
    units: str | None = Field(None, description="The units of the stored values, in place of the files' own.")
    accumulation: Accumulation | None = Field(
        None,
        description="What an amount of rain covers: the stamped day, the time since the step before, "
        "the time since 00 UTC, or the time since the record began.",
    )
    member: int | None = Field(None, ge=0, description="One member of an ensemble. The control is 0.")
    region: Region | None = None
    resolution: float | None = Field(
        None,
        ge=0.01,
        le=30,
        description="Interpolate to a grid of this many degrees. "
        "Rotated, projected and reduced grids default to about their own spacing.",
    )
    period: Period | None = None
    table: TableSpec | None = Field(None, description="How to read a table of stations or series.")


class Limits(Spec):
    """What one reading may cost. Past a limit it is refused before any value is read."""

    max_decoded_bytes: int = 256 * 2**30
    """The maps within the region and period, as float32, before daily means."""
    max_field_bytes: int = 64 * 2**30
    """The daily field."""
    max_steps: int = 5_000_000
    """Time steps in all the files, and the length of any one axis."""
    max_points: int = 30_000_000
    """Points in one map, within the region."""
    max_chunk_bytes: int = 2**30
    """One chunk of a NetCDF 4 or Zarr variable, inflated."""
    max_unzipped_bytes: int = 64 * 2**30
    """What the zips of one reading unpack to."""
    max_download_bytes: int = 64 * 2**30
    """The files that one reading fetches from addresses. A Zarr store's chunks are never kept."""
    max_zip_members: int = 200_000
    """Files in the zips of one reading. Each chunk of a Zarr store is one."""

    def charge(self, decoded_bytes: int, field_bytes: int, records: int = 1) -> None:
        """Hear what a reading within the limits is about to cost. A subclass may raise to stop it."""


class Quantity(Spec):
    """What a field measures.

    `name` is `sea_level_pressure` (hPa), `geopotential_height` (m), `temperature` (degC),
    `precipitation` (mm/day), or for anything else the variable's own name, in its own units.
    """

    name: str
    units: str
    level: float | None = Field(None, description="The pressure level in hPa, where it is known.")

    @property
    def long_name(self) -> str:
        return self.name.replace("_", " ") + self._at_level

    def __str__(self) -> str:
        return f"{self.name}{self._at_level} in {self.units or 'no units'}"

    @property
    def _at_level(self) -> str:
        return f" at {self.level:g} hPa" if self.level else ""


class DatasetReport(BaseModel):
    variable: str
    quantity: str
    level: float | None
    units: str
    calendar: str
    start: Date
    end: Date
    days: int = Field(description="Days with data.")
    points: int
    extent: Region | None
    missing_days: int = Field(description="Days from start to end without data. The notes list them.")
    notes: list[str] = Field(description="Everything that was chosen, converted, dropped or missing.")

    @property
    def long_name(self) -> str:
        return Quantity(name=self.quantity, units=self.units, level=self.level).long_name
