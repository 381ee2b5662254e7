"""Ensemble forecasts of the type, and their verification."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, PlainSerializer, model_validator

from ctc_engine.specs.base import Date, Spec
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.day import Flag, optional


def zoned(start: str) -> str:
    """A run's start as RFC 3339 has it. Without the zone, JavaScript would read it as local time."""
    return f"{start}:00Z"


def to_the_minute(start: str) -> str:
    return start[: len("YYYY-MM-DDTHH:MM")]


Start = Annotated[
    str,
    AfterValidator(to_the_minute),
    PlainSerializer(zoned, when_used="json"),
    Field(description="When the run starts, in UTC.", examples=["2012-09-20T00:00:00Z"]),
]
"""To the minute in Python, and with its zone in JSON. It is text, as a model's calendar has other dates."""


def ties(probabilities: Mapping[str, float]) -> list[int] | None:
    """The most likely types, if there are several."""
    most = max(probabilities.values(), default=0)
    likeliest = [int(number) for number, share in probabilities.items() if share == most]
    return likeliest if len(likeliest) > 1 else None


class ForecastSpec(Spec):
    expected_members: int | None = Field(
        None, ge=1, le=10_000, description="Refuse a run in which any day has fewer members."
    )
    expected_days: int | None = Field(
        None, ge=1, le=100_000, description="Refuse a run with fewer whole days."
    )
    allow_gaps: bool = Field(False, description="Take a run that lacks a day between its first and its last.")


class ForecastDay(BaseModel):
    date: Date
    lead_days: int = Field(description="0 is the day on which the run starts.")
    type: int = Field(description="The most likely. A tie goes to the commoner at this time of year.")
    members: int = Field(description="Those that have this day whole.")
    probabilities: dict[str, float] = Field(description="Each type's share of the members.")
    member_types: dict[str, int] = Field(description="By member number. The control is 0.")
    climatology: dict[str, float] | None = Field(
        description="Each type's share of the training days within 15 days of this time of year, if any."
    )
    outliers: int = Field(description="How many of the members are outliers.")
    flags: list[Flag]
    name: str | None = Field(None, description="That of `type`, as it is now.")
    tied: list[int] | None = optional("The types that are most likely alike, `type` among them, in a tie.")

    @model_validator(mode="after")
    def _shows_ties(self) -> Self:
        self.tied = ties(self.probabilities)
        return self


class ForecastRun(BaseModel):
    start: Start
    days: list[ForecastDay]
    notes: list[str] = []

    def named(self, types: Sequence[TypeInfo]) -> Self:
        days = [day.model_copy(update={"name": types[day.type - 1].name}) for day in self.days]
        return self.model_copy(update={"days": days})


class Reliability(BaseModel):
    """The probabilities that fell in one tenth of the range, over all types."""

    forecast: float = Field(description="Their mean.")
    observed: float = Field(description="How often the type then occurred.")
    count: int


class LeadSkill(BaseModel):
    """A skill is 1 less the Brier score over the reference's, on the days for which both exist."""

    lead_days: int
    cases: int
    brier: float = Field(description="Summed over the types: 0 is perfect, and 2 the worst.")
    fair_brier: float | None = Field(description="As if the ensemble were endless. It needs two members.")
    climatology_brier: float | None
    persistence_brier: float | None = Field(description="Of the type on the day before the run starts.")
    climatology_skill: float | None
    persistence_skill: float | None
    hit_rate: float = Field(description="How often the most likely type occurred.")
    reliability: list[Reliability]
