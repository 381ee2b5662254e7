"""Forecast runs, each known by its system and its start."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.members import Members
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.changing import changing
from ctc_api.downloads import attachment
from ctc_api.parameters import PAGE_SIZE, AsOf, OneSystem, PathId, TheReader, TheStore
from ctc_api.schemas.answers import Page
from ctc_api.schemas.desk.runs import Run, System, Systems, age_hours
from ctc_api.schemas.text import BOUND_PATTERN, RUN_CURSOR_PATTERN, START_PATTERN
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Date
from ctc_engine.specs.forecast import to_the_minute
from ctc_store.files.volume import Volume
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.records import resources
from ctc_store.records.desk import forecasts
from ctc_store.records.desk.forecasts import InForce

router = APIRouter(prefix="/classifications/{id}", tags=["forecasts"])
SystemName = Annotated[str, Path(pattern=WORD_PATTERN)]
Start = Annotated[str, Path(pattern=START_PATTERN, description="In UTC.", examples=["2012-09-20T00:00:00Z"])]
Bound = Annotated[
    str | None,
    Query(pattern=BOUND_PATTERN, description="Bounds the runs' starts: a date or a time, included."),
]
Format = Literal["json", "csv", "parquet"]


@dataclass(frozen=True)
class _History(Question):
    id: str
    system: str | None
    as_of: float | None
    first: str | None
    last: str | None
    valid: str | None
    after: tuple[str, str] | None
    limit: int | None
    format: Format

    def estimate(self, connection: Connection) -> Estimate:
        row, _, found = self._find(connection)
        # Ages change without the edition.
        return Estimate(weights.RUN * len(found), None if self.format == "json" else row.edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row, runs, found = self._find(connection)
        if self.format != "json":
            members, oldest_first = Members(connection, row), self._documents(runs, found[::-1])
            write = members.as_csv if self.format == "csv" else members.as_parquet
            return attachment(f"{self.id}_runs.{self.format}", write(oldest_first))
        shown = found[: self.limit]
        items = [Run.of(runs.checked(run), row, self.as_of) for run in self._documents(runs, shown)]
        next = f"{shown[-1].start}_{shown[-1].system}" if len(found) > len(shown) else None
        return as_json(Page[Run](items=items, next=next))

    def _find(self, connection: Connection) -> tuple[Row[Any], InForce, Sequence[Row[Any]]]:
        row = resources.get_finished(connection, "classification", self.id)
        runs = InForce(connection, self.id, self.system, self.as_of)
        one_more = self.limit and self.limit + 1
        return row, runs, runs.listed(self.first, self.last, self.valid, self.after, one_more)

    def _documents(self, runs: InForce, outlines: Sequence[Row[Any]]) -> Iterator[dict[str, Any]]:
        for run in map(runs.document, outlines):
            if days := [day for day in run["days"] if self.valid in (None, day["date"])]:
                yield run | {"days": days}


@router.get("/runs", response_model=Page[Run])
async def list_runs(
    reader: TheReader,
    id: PathId,
    system: OneSystem = None,
    start: Bound = None,
    end: Bound = None,
    valid: Annotated[Date | None, Query(description="Only this day, of each run that has it.")] = None,
    as_of: AsOf = None,
    cursor: Annotated[
        str | None, Query(pattern=RUN_CURSOR_PATTERN, description="`next` from the page before.")
    ] = None,
    limit: Annotated[
        int | None, Query(ge=1, le=1000, description=f"By default {PAGE_SIZE}, and for a file all.")
    ] = None,
    format: Format = "json",
) -> Response:
    """The runs in force, newest first. A file has them oldest first, with a row for each day and member."""
    first, last = start and to_the_minute(start), end and to_the_minute(f"{end}T23:59")
    if first and last and first > last:
        raise InputError("invalid_range", "`start` is after `end`. Swap them.")
    if format == "json":
        limit = limit or PAGE_SIZE
    elif cursor or limit:
        raise InputError("invalid_request", "A file has no pages. Narrow it by `start`, `end` or `system`.")
    after = cursor.partition("_")[::2] if cursor else None
    return await reader.respond(_History(id, system, as_of, first, last, valid, after, limit, format))


@router.get("/runs/{system}/{start}")
def get_run(store: TheStore, id: PathId, system: SystemName, start: Start, as_of: AsOf = None) -> Run:
    with store.database.read() as connection:
        row = resources.get_finished(connection, "classification", id)
        return Run.of(
            InForce(connection, id, system, as_of).starting(system, to_the_minute(start)), row, as_of
        )


@router.delete("/runs/{system}/{start}", status_code=204)
def withdraw_run(request: Request, id: PathId, system: SystemName, start: Start) -> None:
    """Take it out of the timeline and of verification. An earlier `as_of` still shows it."""
    with changing(request) as connection:
        resources.get_finished(connection, "classification", id)
        forecasts.withdraw(connection, id, system, to_the_minute(start))


@router.get("/systems")
def list_systems(store: TheStore, id: PathId, as_of: AsOf = None) -> Systems:
    """Each system's newest run and its age. Those of the classification's `systems` come first, in order."""
    with store.database.snapshot() as connection:
        row = resources.get_finished(connection, "classification", id)
        runs = InForce(connection, id, None, as_of)
        newest = {
            run.system: run._asdict() | {"age_hours": age_hours(row, run.start, as_of)}
            for run in runs.newest_of_each()
        }
        preferred = runs.preferred() if newest else None
        items = [
            System(
                **newest.get(name, {"system": name}), preferred=name == preferred, listed=name in runs.order
            )
            for name in dict.fromkeys([*runs.order, *newest])
        ]
    return Systems(classification=id, items=items)
