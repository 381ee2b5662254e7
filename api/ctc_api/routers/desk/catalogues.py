"""The daily types."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_long_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.changing import changing
from ctc_api.downloads import attachment
from ctc_api.parameters import AsOf, OneSystem, PathId, TheReader, TheStore
from ctc_api.schemas.desk.catalogues import Catalogue, LatestDay, OneDay, Revisions
from ctc_api.timeline import Timeline
from ctc_engine.specs.base import Date
from ctc_engine.text import exports
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import retyping
from ctc_store.store import Store

router = APIRouter(prefix="/classifications/{id}/catalogue", tags=["catalogues"])


Format = Literal["json", "csv", "cla"]


@dataclass(frozen=True)
class _Range(Question):
    id: str
    start: str | None
    end: str | None
    as_of: float | None
    system: str | None
    format: Format

    def estimate(self, connection: Connection) -> Estimate:
        row, timeline, ordinals = self._find(connection)
        return Estimate(len(ordinals) + weights.RUN * timeline.count_runs(ordinals), row.edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        _, timeline, ordinals = self._find(connection)
        batches = partial(timeline.batches, ordinals, forecasts=self._has_forecasts)
        name = f"{self.id}_catalogue.{self.format}"
        if self.format == "csv":
            return attachment(name, exports.batches_as_csv(batches))
        if self.format == "cla":
            return attachment(name, map(exports.days_as_cla, batches()))
        # Not through the response model: checking each day again would take longer than fetching it.
        arrays = (to_json(days, inf_nan_mode="null") for days in batches())
        return as_long_json(Catalogue(classification=self.id, calendar=timeline.calendar, days=[]), arrays)

    def _find(self, connection: Connection) -> tuple[Row[Any], Timeline, range]:
        row = resources.get_finished(connection, "classification", self.id)
        timeline = Timeline(connection, row, self.as_of, self.system)
        return row, timeline, timeline.between(self.start, self.end, forecasts=self._has_forecasts)

    @property
    def _has_forecasts(self) -> bool:
        return self.format != "cla"


@router.get("", response_model=Catalogue)
async def get_catalogue(
    reader: TheReader,
    id: PathId,
    start: Annotated[Date | None, Query(description="By default, the first typed day.")] = None,
    end: Annotated[Date | None, Query(description="Included. By default, the last typed day.")] = None,
    as_of: AsOf = None,
    system: OneSystem = None,
    format: Format = "json",
) -> Response:
    """Every day of the range, but for untyped days that the selection's `months` or `every` leave out.

    `cla` has no column for the status, so it holds no forecasts.
    """
    return await reader.respond(_Range(id, start, end, as_of, system, format))


@router.get("/latest", response_model=LatestDay)
def get_latest_day(store: TheStore, id: PathId, as_of: AsOf = None) -> Any:
    """The newest analysed day that has a type."""
    with _timeline(store, id, as_of) as timeline:
        return timeline.latest() | {"classification": id}


@router.get("/{date}", response_model=OneDay)
def get_day(store: TheStore, id: PathId, date: Date, as_of: AsOf = None, system: OneSystem = None) -> Any:
    """Final, else provisional, else the preferred forecast, else `type: null` and a `reason`."""
    with _timeline(store, id, as_of, system) as timeline:
        return timeline.day(date) | {"classification": id}


@router.delete("/{date}", status_code=204)
def withdraw_day(request: Request, store: TheStore, id: PathId, date: Date) -> None:
    """Take back a published day, as a revision without a type. An earlier `as_of` still shows it."""
    with changing(request) as connection:
        retyping.withdraw(connection, resources.get_finished(connection, "classification", id), date)
    store.broker.dispatch()


@router.get("/{date}/revisions", response_model=Revisions)
def get_revisions(store: TheStore, id: PathId, date: Date, as_of: AsOf = None) -> Any:
    """Each analysis of the day that has been in force, oldest first."""
    with _timeline(store, id, as_of) as timeline:
        return {"classification": id, "revisions": timeline.revisions(date)}


@contextmanager
def _timeline(store: Store, id: str, as_of: AsOf, system: str | None = None) -> Iterator[Timeline]:
    with store.database.read() as connection:
        yield Timeline(connection, resources.get_finished(connection, "classification", id), as_of, system)
