"""How to read a table of stations or of any other series."""

from typing import Literal

from pydantic import Field

from ctc_engine.specs.base import Spec

Encoding = Literal["utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "mac-roman", "gb18030", "cp932", "cp949"]


class LayoutSpec(Spec):
    """Where a table's columns and dates are. Column names match in any letter case."""

    encoding: Encoding = "utf-8"
    columns: list[str] | None = Field(
        None, min_length=2, description="Names for the columns, in order. Without a header they are 1, 2, ..."
    )
    date: list[str] | None = Field(
        None,
        min_length=1,
        max_length=5,
        description="The columns of the date: one; a date and a time; or year, month, day, hour and minute. "
        "A day of the year may stand for month and day.",
    )
    date_format: str | None = Field(
        None, max_length=40, description="The date without its time of day.", examples=["%d.%m.%Y"]
    )
    day_offset: int = Field(0, ge=-366, le=366, description="Days to add to every date.")


class TableSpec(LayoutSpec):
    """Each field is needed only where the files leave a doubt."""

    values: list[str] | None = Field(None, min_length=1, description="The columns to read.")
    station: str | None = Field(None, description="In a long table, the column that names the station.")
    station_per_file: bool = Field(False, description="Each file is one station, named after the file.")
    quantity: str | None = Field(
        None,
        description="`temperature`, `precipitation`, `sea_level_pressure`, or any name for your own series.",
    )
    units: str | None = Field(None, description="The units of the values, once multiplied by `scale`.")
    scale: float | None = Field(None, gt=0, description="0.1 for tenths.")
    decimal: Literal[".", ","] | None = None
    missing: list[float | str] = Field([], description="Codes for no value, beside the usual ones.")
    trace: list[float | str] = Field([], description="Codes for too little to measure, which count as 0.")
    flags: dict[str, list[float | str]] | None = Field(
        None,
        description="Columns of quality flags, each with the codes that reject its row. "
        "They take the place of a known provider's.",
        examples=[{"quality": [2, "suspect"]}],
    )
    genuine: list[float] = Field([], description="Numbers that look like missing codes, but are true values.")
    stamp: Literal["start", "end"] | None = Field(
        None, description="Within a day, whether a row's time opens or closes the step that it covers."
    )
    timezone: str | None = Field(
        None, max_length=60, description="The clock of times within a day.", examples=["Europe/Madrid"]
    )
