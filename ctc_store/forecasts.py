"""Forecast runs. Rows are only ever added; of a system's runs with one start, the last posted is in force."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, Select, exists, func, insert, select, tuple_

from ctc_engine.specs.forecast import ForecastRun
from ctc_store import editions
from ctc_store.errors import NotFound
from ctc_store.tables import arrived_by, runs

_later = runs.alias("later")


class Issue(BaseModel):
    """The runs of one request."""

    classification: str
    system: str
    runs: list[ForecastRun]


class IssuedRun(ForecastRun):
    classification: str
    system: str
    forecast: str = Field(description="The id of the request that brought it.")
    arrived_at: datetime


def add(connection: Connection, forecast: str, issue: Issue, posted_at: float) -> None:
    editions.advance(connection, issue.classification)
    shared = {
        "forecast": forecast,
        "classification": issue.classification,
        "system": issue.system,
        "posted_at": posted_at,
        "arrived_at": editions.arrival(connection),
    }
    rows = [
        shared
        | {"start": run.start, "first_day": run.days[0].date, "last_day": run.days[-1].date}
        | {"document": run.model_dump(mode="json")}
        for run in issue.runs
    ]
    connection.execute(insert(runs), rows)


def brought_by(connection: Connection, forecast: str) -> Sequence[dict[str, Any]]:
    return connection.scalars(
        select(runs.c.document).where(runs.c.forecast == forecast).order_by(runs.c.start)
    ).all()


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
        return _issued(row)

    def spans(self, start: str, end: str) -> Sequence[Row[Any]]:
        """The runs that reach into a range, newest first, without their days."""
        query = self._newest_first(*runs.c["forecast", "start", "first_day", "last_day"])
        return self.connection.execute(query.where(runs.c.last_day >= start, runs.c.first_day <= end)).all()

    def get(self, span: Row[Any]) -> IssuedRun:
        query = select(runs).where(runs.c.forecast == span.forecast, runs.c.start == span.start)
        return _issued(self.connection.execute(query).one())

    def last_day(self) -> str | None:
        return self.connection.scalar(self._select(func.max(runs.c.last_day)))

    def _newest_first(self, *columns: Any) -> Select[Any]:
        return self._select(*columns).order_by(runs.c.start.desc(), runs.c.posted_at.desc(), runs.c.forecast)

    def _select(self, *columns: Any) -> Select[Any]:
        replaced = exists().where(
            *(_later.c[name] == runs.c[name] for name in ("classification", "start", "system")),
            tuple_(_later.c.posted_at, _later.c.forecast) > tuple_(runs.c.posted_at, runs.c.forecast),
            arrived_by(_later, self.as_of),
        )
        query = select(*columns).where(
            runs.c.classification == self.classification, arrived_by(runs, self.as_of), ~replaced
        )
        return query.where(runs.c.system == self.system) if self.system else query


def _issued(row: Row[Any]) -> IssuedRun:
    return IssuedRun.model_validate(row._asdict() | row.document)
