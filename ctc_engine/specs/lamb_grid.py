"""Lamb types at every grid point: what to type, and the description of the result."""

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date, Period, Region
from ctc_engine.specs.classification import Month
from ctc_engine.specs.lamb import LambRule


class LambGridSpec(LambRule):
    region: Region | None = Field(
        None,
        description="The points to type; by default all. Each needs data out to 10 degrees of latitude and "
        "15 of longitude, which may lie outside this box.",
    )
    period: Period | None = Field(None, description="The days to type; by default all.")
    months: list[Month] | None = Field(
        None, min_length=1, max_length=12, description="Keep to these months, from 1 to 12."
    )


class LambGridSummary(BaseModel):
    days: int
    start: Date
    end: Date
    points: int = Field(description="Those that have types.")
    extent: Region = Field(description="The box round those points.")
    frequency: dict[str, float] = Field(
        description="Each type's share of the days, as a mean over the area. By name, in the codes' order."
    )
    gale_frequency: float = Field(description="The share of days with a gale index above 30, likewise.")
    notes: list[str]
