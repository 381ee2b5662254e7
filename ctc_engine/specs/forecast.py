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
    calibrated: dict[str, float] | None = optional(
        "The shares blended with `climatology`, once 30 earlier runs have been verified at this lead."
    )
    calibration_weight: float | None = optional("The members' weight in that blend, from 0 to 1.")
    member_indices: dict[str, dict[str, float]] | None = optional(
        "Regime indices by type, and Jenkinson's gale index `g`; each by member."
    )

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
