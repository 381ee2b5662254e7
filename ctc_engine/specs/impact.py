"""What an impact study is asked for, and what it gives. A figure that the days cannot define is null."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from ctc_engine.errors import InputError
from ctc_engine.specs.base import Date, Period, Region, Spec, TwoPeriods
from ctc_engine.specs.classification import Month
from ctc_engine.specs.evaluation import SurfaceSpec

MAX_LISTED = 1000
"""The series that JSON and CSV list. More are given as NetCDF alone."""
QUANTILES = (0.0, 0.01, *(step / 20 for step in range(1, 20)), 0.99, 1.0)

Percentile = Annotated[float, Field(gt=0, lt=100)]


class Event(Spec):
    """A day beyond a limit. Give one field. Percentiles are of wet days for rain, else by time of year."""

    above: float | None = Field(None, description="In degC, mm/day, hPa or m, or else the data's own units.")
    below: float | None = None
    above_percentile: Percentile | None = Field(None, description="Between 0 and 100, such as 90.")
    below_percentile: Percentile | None = None

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        if sum(limit is not None for _, limit in self) != 1:
            raise ValueError("give one of `above`, `below`, `above_percentile` and `below_percentile`")
        if (self.above_percentile or 1) < 1:
            raise ValueError("a percentile runs to 100, so write 90 and not 0.9")
        return self

    @property
    def is_high(self) -> bool:
        return self.above is not None or self.above_percentile is not None

    @property
    def value(self) -> float | None:
        return self.above if self.is_high else self.below

    @property
    def percentile(self) -> float | None:
        return self.above_percentile or self.below_percentile


class ImpactSpec(SurfaceSpec):
    """What weather the types bring. `months` and `periods` go by the day of the type."""

    event: Event = Event(above_percentile=90)
    lag: int = Field(0, ge=-90, le=90, description="Take the weather so many days after the type.")
    months: list[Month] | None = Field(None, min_length=1, max_length=12)
    periods: TwoPeriods | None = Field(None, description="Split the change from the first to the second.")


def require_listed(series: int) -> None:
    if series > MAX_LISTED:
        raise InputError(
            "too_many_series",
            f"The impact has {series:,} series, and more than {MAX_LISTED:,} are given as NetCDF alone. "
            "Take that, or narrow the `region`.",
        )


class ImpactSummary(BaseModel):
    quantity: str
    long_name: str
    units: str
    extent: Region | None = Field(description="The box of the points that were read.")
    series: int = Field(description="Stations, boxes or grid points.")
    days: int = Field(description="Days with a type, and with weather in any series.")
    years: int
    start: Date
    end: Date
    months: list[int]
    lag: int
    event: str = Field(description="What counts as an event, in words.")
    periods: list[Period] | None = Field(description="The first and last day that each had.")
    notes: list[str]


class TypeImpact(BaseModel):
    """One type at one series. `_low` and `_high` end a 95% interval."""

    series: str
    type: int
    name: str | None = None
    days: int
    mean: float | None
    anomaly: float | None = Field(description="From the annual cycle, against all days of the same months.")
    anomaly_low: float | None
    anomaly_high: float | None
    event_share: float | None
    risk_ratio: float | None = Field(description="`event_share` over that of all days of the same months.")
    risk_ratio_low: float | None
    risk_ratio_high: float | None
    event_share_low: float | None
    event_share_high: float | None
    anomaly_p: float | None = Field(description="By Student's t between whole years.")
    significant: bool = Field(description="The anomaly, at a false discovery rate of 5% over the table.")
    risk_ratio_p: float | None
    risk_ratio_significant: bool
    day_share: float | None
    rain_share: float | None = Field(None, description="For rain: the share of it that falls on these days.")
    rain_share_low: float | None = None
    rain_share_high: float | None = None


class SeriesTest(BaseModel):
    series: str
    explained_variance: float | None = Field(description="Of the anomalies.")
    p: float | None = Field(description="Of that variance, among shuffles of whole years.")
    brier_skill: float | None = Field(description="Against monthly climatology, on years left out in turn.")
    p_adjusted: float | None = Field(description="For the false discovery rate over all series.")
    years: int
    events: int
    threshold: float | None = Field(description="Of the event. Null if it follows the time of year.")
    break_year: int | None = Field(None, description="For rain: when its yearly mean jumps over threefold.")


class ImpactChange(BaseModel):
    """The second period's mean anomaly less the first's, and three parts that add up to it."""

    series: str
    total: float | None
    frequency: float | None = Field(description="From how often the types occur.")
    within: float | None = Field(description="From what each type brings.")
    combined: float | None = Field(description="From both at once.")
    total_low: float | None
    total_high: float | None
    frequency_low: float | None
    frequency_high: float | None
    within_low: float | None
    within_high: float | None
    total_p: float | None
    total_significant: bool = Field(description="At a false discovery rate of 5% over all series.")


class ImpactTables(BaseModel):
    table: list[TypeImpact]
    tests: list[SeriesTest]
    change: list[ImpactChange] | None


class Distribution(BaseModel):
    """The weather of some days. The quantiles are at the levels in `QUANTILES`."""

    days: int
    mean: float
    anomaly: float
    event_share: float | None
    quantiles: list[float]
    anomaly_quantiles: list[float]


class SeriesDistributions(BaseModel):
    """Seasons and days of the year are those of the type. Whatever has no days is left out."""

    name: str
    by_type: dict[str, dict[int, Distribution]] = Field(description="By season, and then by type.")
    all_types: dict[str, Distribution] = Field(description="By season.")
    normals: dict[str, float] = Field(description="By day of the year, as MM-DD: what anomalies depart from.")


class Distributions(BaseModel):
    """What a forecast's expected impact is mixed from."""

    quantity: str
    units: str
    event: str
    lag: int
    series: list[SeriesDistributions]
    limit: Event | None = Field(None, description="The event, as it was asked for.")
    training_days: list[int] | None = Field(None, description="Each type's, to know their classification by.")
