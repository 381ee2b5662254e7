"""The daily types."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json

from api import schemas
from api.parameters import PathId, TheStore
from api.spreadsheets import csv_response
from api.timeline import Timeline
from ctc_engine.specs.base import Date
from ctc_store import resources
from ctc_store.catalogues import DAY_KEYS, FLAG_SEPARATOR, Day
from ctc_store.store import Store

router = APIRouter(prefix="/classifications/{id}/catalogue", tags=["catalogues"])
_BOOLEANS = {True: "true", False: "false", None: ""}


@router.get("", response_model=schemas.Catalogue, responses={200: {"content": {"text/csv": {}}}})
def get_catalogue(
    store: TheStore,
    id: PathId,
    start: Annotated[Date | None, Query(description="By default, the first typed day.")] = None,
    end: Annotated[Date | None, Query(description="Included. By default, the last typed day.")] = None,
    format: Literal["json", "csv"] = "json",
) -> Response:
    """Every day of the range, but for untyped days that the selection's `months` or `every` leave out."""
    with _timeline(store, id) as timeline:
        days = timeline.days(start, end)
    if format == "csv":
        return csv_response(f"{timeline.id}_catalogue", DAY_KEYS, map(_flat, days))
    # Not through the response model: checking each day again would take longer than fetching it.
    catalogue = {"classification": timeline.id, "calendar": timeline.calendar, "days": days}
    return Response(to_json(catalogue, inf_nan_mode="null"), media_type="application/json")


@router.get("/latest", response_model=schemas.Day)
def get_latest_day(store: TheStore, id: PathId) -> Day:
    """The newest day that has a type."""
    with _timeline(store, id) as timeline:
        return timeline.latest()


@router.get("/{date}", response_model=schemas.Day)
def get_day(store: TheStore, id: PathId, date: Date) -> Day:
    """A day without a type has `type: null` and a `reason`."""
    with _timeline(store, id) as timeline:
        return timeline.day(date)


@contextmanager
def _timeline(store: Store, id: str) -> Iterator[Timeline]:
    with store.database.read() as connection:
        yield Timeline(connection, resources.get_finished(connection, "classification", id))


def _flat(day: Day) -> Day:
    return day | {"outlier": _BOOLEANS[day["outlier"]], "flags": FLAG_SEPARATOR.join(day["flags"])}
