"""Runs with their ages, and the systems that they come from."""

import time
from datetime import UTC, datetime
from typing import Any, Self

from pydantic import BaseModel, Field
from sqlalchemy import Row

from ctc_engine.data import dates
from ctc_engine.specs.base import Date
from ctc_engine.specs.forecast import Start
from ctc_store.records.desk.forecasts import IssuedRun

_AGE = "Hours of the clock from its start to now, or to `as_of`. Null in a model's calendar."


def is_real(classification: Row[Any]) -> bool:
    """Whether its dates are those of the clock."""
    return dates.same_calendar(classification.result["summary"]["calendar"], "standard")


def seconds(start: str) -> float:
    """Since 1970, of a start or a date."""
    return datetime.fromisoformat(start).replace(tzinfo=UTC).timestamp()


def age_hours(classification: Row[Any], start: str, as_of: float | None) -> int | None:
    """It changes only on the hour, so that answers keep their tags and their place in the cache."""
    now = time.time() if as_of is None else as_of
    return int(now // 3600 - seconds(start) // 3600) if is_real(classification) else None


class Run(IssuedRun):
    age_hours: int | None = Field(description=_AGE)

    @classmethod
    def of(cls, run: IssuedRun, classification: Row[Any], as_of: float | None) -> Self:
        return cls(**dict(run), age_hours=age_hours(classification, run.start, as_of))


class System(BaseModel):
    """The fields from `start` on are of its newest run, and null if it has none in force."""

    system: str
    preferred: bool = Field(description="Whether it answers where no `system` is asked for.")
    listed: bool = Field(description="Whether it is in the classification's `systems`.")
    start: Start | None = None
    age_hours: int | None = Field(None, description=_AGE)
    members: int | None = None
    last_day: Date | None = None
    arrived_at: datetime | None = None


class Systems(BaseModel):
    classification: str
    items: list[System]
