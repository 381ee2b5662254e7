"""Forecast runs. Rows are never removed; of a system's runs with one start, the last posted is in force."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import inf, nextafter
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    exists,
    func,
    insert,
    or_,
    select,
    tuple_,
    update,
)

from ctc_engine.errors import InputError
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.day import optional
from ctc_engine.specs.forecast import ForecastRun, zoned
from ctc_store.db.tables import arrived_by, runs
from ctc_store.errors import Conflict, NotFound
from ctc_store.records import editions, updates
from ctc_store.records.days import catalogues
from ctc_store.records.desk import systems

_later = runs.alias("later")
FIRST_ARRIVAL = func.coalesce(runs.c.first_arrived_at, runs.c.arrived_at).label("arrived_at")
_OUTLINE = *runs.c["forecast", "system", "start", "first_day", "last_day", "members"], FIRST_ARRIVAL
_LAST_DATE = "9999-12-31"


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
    typed_by: str | None = optional("The classification that typed it, if it was carried over from another.")


def add(connection: Connection, forecast: str, issue: Issue, posted_at: float) -> None:
    editions.advance(connection, issue.classification)
    systems.admit(connection, issue.classification, issue.system)
    now, in_force = editions.arrival(connection), InForce(connection, issue.classification)
    shared = issue.model_dump(include={"classification", "system"})
    shared |= {"forecast": forecast, "arrived_at": now, "forced": issue.replace}
    for run in issue.runs:
        if run.start > editions.minute(now):
            raise InputError(
                "in_the_future",
                f"The run of {run.start} starts in the future: it is {editions.minute(now)} in UTC. "
                "Check its dates.",
            )
        first, last = run.days[0].date, run.days[-1].date
        own = {"start": run.start, "first_day": first, "last_day": last, "reach": _rank(last) - _rank(first)}
        own |= {"members": max(day.members for day in run.days), "document": run.model_dump()}
        rival = in_force.find(issue.system, run.start)
        turn = _turn(run, posted_at, issue.replace, rival)
        connection.execute(insert(runs), shared | own | {"posted_at": turn})
        # A slow job's run may be replaced or withdrawn before it arrives.
        held = in_force.outline(issue.system, run.start)
        if held and held.forecast == forecast:
            updates.record(connection, issue.classification, [change("run", held, rival)])


def change(kind: updates.Kind, run: Row[Any], replaced: Row[Any] | None = None) -> updates.Change:
    both = run, replaced or run
    days = min(one.first_day for one in both), max(one.last_day for one in both)
    return updates.Change(kind, {"system": run.system, "start": run.start}, days)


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
            f"The {held.system} run of {zoned(run.start)} is there already, and {lack}. "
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
    held = InForce(connection, classification, system).outline(system, start)
    its = runs.c.classification == classification, runs.c.system == system, runs.c.start == start
    since = func.coalesce(runs.c.withdrawn_at, editions.arrival(connection))
    if not connection.execute(update(runs).where(*its).values(withdrawn_at=since)).rowcount:
        raise _no_run(system, start)
    if held:
        updates.record(connection, classification, [change("withdrawal", held)])


def brought_by(connection: Connection, forecast: str) -> list[ForecastRun]:
    own = runs.c.forecast == forecast, runs.c.typed_by.is_(None)
    rows = connection.execute(select(runs).where(*own).order_by(runs.c.start)).all()
    types = catalogues.get_types(connection, rows[0].classification) if rows else []
    return [ForecastRun.model_validate(row.document).named(types) for row in rows]


@dataclass
class InForce:
    """A classification's runs as they stood at a time, of one system or of all."""

    connection: Connection
    classification: str
    system: str | None = None
    as_of: float | None = None

    def __post_init__(self) -> None:
        if self.system:
            systems.require_known(self.connection, self.classification, self.system)

    @cached_property
    def order(self) -> list[str]:
        return systems.order(self.connection, self.classification, self.as_of)

    def newest_of_each(self) -> list[Row[Any]]:
        """The outline of each system's newest run."""
        names = [self.system] if self.system else systems.with_runs(self.connection, self.classification)
        queries = (self._newest_first(*_OUTLINE).where(runs.c.system == name).limit(1) for name in names)
        return [row for query in queries for row in self.connection.execute(query)]

    def preferred(self) -> str:
        """The system that was asked for, or else the one that leads the timeline."""
        return self._leading().system

    def newest(self) -> IssuedRun:
        """The preferred system's."""
        return self.named(self._leading())

    def previous(self, run: IssuedRun) -> IssuedRun | None:
        """The one of its system that starts last before it."""
        earlier = self._newest_first(*_OUTLINE).where(runs.c.system == run.system, runs.c.start < run.start)
        outline = self.connection.execute(earlier.limit(1)).first()
        return self.named(outline) if outline else None

    def find(self, system: str, start: str) -> Row[Any] | None:
        return self._one(system, start, runs)

    def outline(self, system: str, start: str) -> Row[Any] | None:
        """The run without its days."""
        return self._one(system, start, *_OUTLINE)

    def starting(self, system: str, start: str) -> IssuedRun:
        if (outline := self.outline(system, start)) is None:
            raise _no_run(system, start)
        return self.named(outline)

    def spans(self, start: str, end: str) -> Sequence[Row[Any]]:
        """The outlines of the runs that reach into a range, newest first."""
        rows = self.connection.execute(self.select(*_OUTLINE).where(*self._reaching(start, end)))
        # Sorted here, or the database may walk all runs in order of their starts.
        return sorted(rows, key=lambda row: (row.start, row.system), reverse=True)

    def listed(
        self,
        first: str | None = None,
        last: str | None = None,
        valid: str | None = None,
        after: tuple[str, str] | None = None,
        limit: int | None = None,
    ) -> Sequence[Row[Any]]:
        """Outlines, newest first: by their starts, by a day that they span, and after a start and system."""
        query = self._newest_first(*_OUTLINE).limit(limit)
        if valid:
            spanning = {run.start for run in self.spans(valid, valid)}
            query = query.where(runs.c.start.in_(spanning), *self._reaching(valid, valid))
        if after:
            query = query.where(runs.c.start <= after[0], tuple_(runs.c.start, runs.c.system) < after)
        bounds = [runs.c.start >= first] if first else []
        bounds += [runs.c.start <= last] if last else []
        return self.connection.execute(query.where(*bounds)).all()

    def count(self, start: str, end: str) -> int:
        """At least as many as reach into a range."""
        reaching = runs.c.classification == self.classification, *self._reaching(start, end)
        return self.connection.execute(select(func.count()).where(*reaching)).scalar_one()

    def document(self, outline: Row[Any]) -> dict[str, Any]:
        """The run as plain values, unchecked and without names."""
        own = runs.c.forecast == outline.forecast, runs.c.start == outline.start
        query = select(runs).where(*own, runs.c.classification == self.classification)
        return _plain(self.connection.execute(query).one())

    def named(self, outline: Row[Any]) -> IssuedRun:
        return self.checked(self.document(outline))

    def checked(self, document: dict[str, Any]) -> IssuedRun:
        return IssuedRun.model_validate(document).named(self._types)

    def last_day(self) -> str | None:
        return self.connection.scalar(self.select(runs.c.last_day).order_by(runs.c.last_day.desc()).limit(1))

    @cached_property
    def _types(self) -> list[TypeInfo]:
        return catalogues.get_types(self.connection, self.classification)

    def _leading(self) -> Row[Any]:
        if not (newest := self.newest_of_each()):
            name = f"forecast{f' by {self.system}' if self.system else ''} for"
            raise NotFound(name, self.classification, "Post one, or check `system` and `as_of`.")
        # A run that ended before another began has nothing left to say, however its system ranks.
        begun = max(run.start for run in newest)
        rivals = [run for run in newest if run.start == begun or run.last_day >= begun[:10]]
        return systems.choose(rivals, self.order)

    def _one(self, system: str, start: str, *columns: Any) -> Row[Any] | None:
        query = self.select(*columns).where(runs.c.system == system, runs.c.start == start)
        return self.connection.execute(query).first()

    def _reaching(self, start: str, end: str) -> tuple[ColumnElement[bool], ...]:
        """The longest run bounds the search from above, so that a day long past costs no more than today."""
        bound = _ranked(min(_rank(end) + self._longest, _rank(_LAST_DATE)))
        return runs.c.last_day.between(start, bound), runs.c.first_day <= end

    @cached_property
    def _longest(self) -> int:
        longest = select(func.max(runs.c.reach)).where(runs.c.classification == self.classification)
        return self.connection.scalar(longest) or 0

    def _newest_first(self, *columns: Any) -> Select[Any]:
        return self.select(*columns).order_by(runs.c.start.desc(), runs.c.system.desc())

    def select(self, *columns: Any) -> Select[Any]:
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


def _rank(date: str) -> int:
    """A date's place if all months had 31 days, which keeps the order of any calendar."""
    year, month, day = map(int, date.split("-"))
    return (12 * year + month - 1) * 31 + day - 1


def _ranked(rank: int) -> str:
    return f"{rank // 372:04}-{rank // 31 % 12 + 1:02}-{rank % 31 + 1:02}"


def _no_run(system: str, start: str) -> NotFound:
    return NotFound(f"{system} run of", zoned(start), "The classification's `/runs` lists them.")


def _plain(row: Row[Any]) -> dict[str, Any]:
    return row._asdict() | row.document | {"arrived_at": row.first_arrived_at or row.arrived_at}


def _issued(row: Row[Any]) -> IssuedRun:
    return IssuedRun.model_validate(_plain(row))
