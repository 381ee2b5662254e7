"""Which system's run a page shows, and what has become of that run's days."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ctc_api.pages.today import today_in
from ctc_api.timeline import Timeline
from ctc_engine.specs.forecast import ForecastDay, zoned
from ctc_engine.text.exports import Day
from ctc_store.records.desk import systems
from ctc_store.records.desk.forecasts import InForce, IssuedRun


class Systems(NamedTuple):
    newest: Sequence[Row[Any]]
    """The outline of each one's newest run."""
    current: list[str]
    """Those whose run reaches today. In a model's calendar, all."""
    shown: Row[Any] | None

    @property
    def is_over(self) -> bool:
        return self.shown is not None and self.shown.system not in self.current


def systems_of(connection: Connection, classification: Row[Any], asked: str | None) -> Systems:
    """Unless one is asked for, the preferred is shown; or another, if that alone still has a forecast."""
    runs, today = InForce(connection, classification.id), today_in(classification) or ""
    newest = runs.newest_of_each()
    current = {run.system: run for run in newest if run.last_day >= today}
    if asked:
        systems.require_known(connection, classification.id, asked)
    elif newest and (asked := runs.preferred()) not in current and current:
        asked = systems.choose(current.values(), runs.order).system
    return Systems(newest, list(current), next((run for run in newest if run.system == asked), None))


class RunDay(NamedTuple):
    forecast: ForecastDay
    successor: Day | None
    """The analysis, or the day of the system's later run, that has taken its place."""
    is_past: bool


def days_of(connection: Connection, classification: Row[Any], run: IssuedRun) -> list[RunDay]:
    timeline, today = Timeline(connection, classification, None, run.system), today_in(classification) or ""
    successors = {
        day["date"]: day
        for day in timeline.every_day(run.days[0].date, run.days[-1].date)
        if day["type"] and day.get("start") != zoned(run.start)
    }
    return [RunDay(day, successors.get(day.date), day.date < today) for day in run.days]
