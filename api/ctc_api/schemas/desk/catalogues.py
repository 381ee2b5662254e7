"""Days, alone and in lists."""

from datetime import datetime

from pydantic import BaseModel, Field

from ctc_engine.specs.day import NamedDay, optional
from ctc_engine.specs.regimes import ListedLifeCycle


class TimelineDay(NamedDay):
    system: str | None = optional("Of a forecast day, as are the fields below.")
    start: str | None = optional("When its run started, such as 2026-01-31T00:00:00Z.")
    lead_days: int | None = optional("0 is the day on which the run starts.")
    members: int | None = optional("Those that have this day.")
    probabilities: dict[str, float] | None = optional("Each type's share of the members.")
    calibrated: dict[str, float] | None = optional("Those shares, calibrated by the system's earlier runs.")
    tied: list[int] | None = optional("The types that are most likely alike, `type` among them, in a tie.")
    typed_by: str | None = optional("The classification that typed its run, if that was carried over.")


class OneDay(TimelineDay):
    classification: str


class LatestDay(NamedDay):
    classification: str
    age_days: int | None = Field(
        description="Days to today in UTC, or to `as_of`. Null in a model's calendar."
    )


class Revision(NamedDay):
    arrived_at: datetime


class Revisions(BaseModel):
    classification: str
    revisions: list[Revision]


class Catalogue(BaseModel):
    classification: str
    calendar: str
    days: list[TimelineDay]


class LifeCycles(BaseModel):
    classification: str
    calendar: str
    life_cycles: list[ListedLifeCycle]
