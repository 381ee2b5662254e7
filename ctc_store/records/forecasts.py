"""Forecast runs. Rows are never removed; of a system's runs with one start, the last posted is in force."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf, nextafter
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, Select, exists, func, insert, or_, select, tuple_, update

from ctc_engine.errors import InputError
from ctc_engine.specs.forecast import ForecastRun
from ctc_store.db.tables import arrived_by, runs
from ctc_store.errors import Conflict, NotFound
from ctc_store.records import catalogues, editions

_later = runs.alias("later")


class Issue(BaseModel):
    """The runs of one request."""

    classification: str
    system: str
    runs: list[ForecastRun]
    replace: bool = False
    """Whether they may replace fuller runs."""


class IssuedRun(ForecastRun):
    classification: str
    system: str
    forecast: str = Field(description="The id of the request that brought it.")
    arrived_at: datetime


def add(connection: Connection, forecast: str, issue: Issue, posted_at: float) -> None:
    editions.advance(connection, issue.classification)
    now, in_force = editions.arrival(connection), InForce(connection, issue.classification, issue.system)
    shared = issue.model_dump(include={"classification", "system"})
    shared |= {"forecast": forecast, "arrived_at": now, "forced": issue.replace}
    for run in issue.runs:
        if run.start > editions.minute(now):
            raise InputError(
                "in_the_future",
                f"The run of {run.start} starts in the future: it is {editions.minute(now)} in UTC. "
                "Check its dates.",
            )
        own = {"start": run.start, "first_day": run.days[0].date, "last_day": run.days[-1].date}
        turn = _turn(run, posted_at, issue.replace, in_force.find(run.start))
        connection.execute(insert(runs), shared | own | {"posted_at": turn, "document": run.model_dump()})


def _turn(run: ForecastRun, posted_at: float, replace: bool, rival: Row[Any] | None) -> float:
    """The run's place among those of its start. A part of a run never displaces the whole unasked."""
    if rival is None:
        return posted_at
    held = _issued(rival)
    if rival.posted_at > posted_at:  # The later request's job ended first, and saw no run to compare with.
        fuller = _shortfall(held, run) and not _shortfall(run, held)
        return nextafter(rival.posted_at, inf) if fuller and not rival.forced else posted_at
    if not replace and (lack := _shortfall(run, held)):
        raise Conflict(
            "incomplete_run",
            f"The {held.system} run of {run.start} is there already, and {lack}. "
            "Post the whole run, or set `replace` to put this in its place.",
        )
    return posted_at


def _shortfall(run: ForecastRun, other: ForecastRun) -> str | None:
    members = {day.date: day.members for day in run.days}
    for day in other.days:
        if (own := members.get(day.date, 0)) < day.members:
            return f"on {day.date} has {day.members} members where this has {own or 'none'}"
    return None


def withdraw(connection: Connection, classification: str, system: str, start: str) -> None:
    """With all that it replaced. Withdrawing it again changes nothing."""
    editions.advance(connection, classification)
    its = runs.c.classification == classification, runs.c.system == system, runs.c.start == start
    since = func.coalesce(runs.c.withdrawn_at, editions.arrival(connection))
    if not connection.execute(update(runs).where(*its).values(withdrawn_at=since)).rowcount:
        raise _no_run(system, start)


def brought_by(connection: Connection, forecast: str) -> list[ForecastRun]:
    rows = connection.execute(select(runs).where(runs.c.forecast == forecast).order_by(runs.c.start)).all()
    types = catalogues.get_types(connection, rows[0].classification) if rows else []
    return [ForecastRun.model_validate(row.document).named(types) for row in rows]


@dataclass
class InForce:
    """A classification's runs as they stood at a time, of one system or of all."""

    connection: Connection
    classification: str
    system: str | None = None
    as_of: float | None = None

    def __iter__(self) -> Iterator[IssuedRun]:
        return map(_issued, self.connection.execute(self._newest_first(runs)))

    def newest(self) -> IssuedRun:
        row = self.connection.execute(self._newest_first(runs).limit(1)).first()
        if row is None:
            name = f"forecast{f' by {self.system}' if self.system else ''} for"
            raise NotFound(name, self.classification, "Post one, or check `system` and `as_of`.")
        return self._named(row)

    def find(self, start: str) -> Row[Any] | None:
        return self.connection.execute(self._select(runs).where(runs.c.start == start)).first()

    def starting(self, start: str) -> IssuedRun:
        if (row := self.find(start)) is None:
            raise _no_run(self.system, start)
        return self._named(row)

    def spans(self, start: str, end: str) -> Sequence[Row[Any]]:
        """The runs that reach into a range, newest first, without their days."""
        query = self._newest_first(*runs.c["forecast", "start", "first_day", "last_day"])
        return self.connection.execute(query.where(runs.c.last_day >= start, runs.c.first_day <= end)).all()

    def count(self, start: str, end: str) -> int:
        """At least as many as reach into a range."""
        reaching = (
            runs.c.classification == self.classification,
            runs.c.last_day >= start,
            runs.c.first_day <= end,
        )
        return self.connection.execute(select(func.count()).where(*reaching)).scalar_one()

    def get(self, span: Row[Any]) -> IssuedRun:
        query = select(runs).where(runs.c.forecast == span.forecast, runs.c.start == span.start)
        return _issued(self.connection.execute(query).one())

    def last_day(self) -> str | None:
        return self.connection.scalar(self._select(func.max(runs.c.last_day)))

    def _named(self, row: Row[Any]) -> IssuedRun:
        return _issued(row).named(catalogues.get_types(self.connection, self.classification))

    def _newest_first(self, *columns: Any) -> Select[Any]:
        return self._select(*columns).order_by(runs.c.start.desc(), runs.c.posted_at.desc(), runs.c.forecast)

    def _select(self, *columns: Any) -> Select[Any]:
        replaced = exists().where(
            *(_later.c[name] == runs.c[name] for name in ("classification", "start", "system")),
            tuple_(_later.c.posted_at, _later.c.forecast) > tuple_(runs.c.posted_at, runs.c.forecast),
            arrived_by(_later, self.as_of),
        )
        withdrawn_later = [] if self.as_of is None else [runs.c.withdrawn_at > self.as_of]
        query = select(*columns).where(
            runs.c.classification == self.classification,
            arrived_by(runs, self.as_of),
            ~replaced,
            or_(runs.c.withdrawn_at.is_(None), *withdrawn_later),
        )
        return query.where(runs.c.system == self.system) if self.system else query


def _no_run(system: str | None, start: str) -> NotFound:
    return NotFound(f"{system} run of", start, "A forecast day gives its run's `system` and `start`.")


def _issued(row: Row[Any]) -> IssuedRun:
    return IssuedRun.model_validate(row._asdict() | row.document)
