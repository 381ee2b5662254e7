"""Days, alone and in lists."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date


def _optional(description: str) -> Any:
    return Field(None, description=description, exclude_if=lambda given: given is None)


class Day(BaseModel):
    date: Date
    type: int | None
    status: Literal["final", "provisional", "forecast"] | None
    distance: float | None
    runner_up: int | None
    outlier: bool | None
    flags: list[str]
    reason: str | None = Field(description="Why the day has no type.")
    name: str | None = Field(description="That of its type, as it is now.")
    indices: dict[str, float | None] | None = _optional("The method's own figures, if it has any.")


class TimelineDay(Day):
    system: str | None = _optional("Of a forecast day, as are the fields below.")
    start: str | None = _optional("When its run started, in UTC.")
    lead_days: int | None = _optional("0 is the day on which the run starts.")
    members: int | None = _optional("Those that have this day.")
    probabilities: dict[str, float] | None = _optional("Each type's share of the members.")


class OneDay(TimelineDay):
    classification: str


class LatestDay(Day):
    classification: str
    age_days: int | None = Field(
        description="Days to today in UTC, or to `as_of`. Null in a model's calendar."
    )


class Revision(Day):
    arrived_at: datetime


class Revisions(BaseModel):
    classification: str
    revisions: list[Revision]


class Catalogue(BaseModel):
    classification: str
    calendar: str
    days: list[TimelineDay]
