"""The daily types."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json

from api import schemas
from api.parameters import PathId, TheStore
from api.timeline import Timeline
from ctc_engine.specs.base import Date
from ctc_store import resources
from ctc_store.catalogues import DAY_KEYS, FLAG_SEPARATOR, Day
from ctc_store.store import Store

router = APIRouter(prefix="/classifications/{id}/catalogue", tags=["catalogues"])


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
        disposition = f'attachment; filename="{timeline.id}_catalogue.csv"'
        return Response(_csv(days), media_type="text/csv", headers={"Content-Disposition": disposition})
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


def _csv(days: list[Day]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, DAY_KEYS, lineterminator="\n")
    writer.writeheader()
    booleans = {True: "true", False: "false", None: ""}
    writer.writerows(
        day | {"outlier": booleans[day["outlier"]], "flags": FLAG_SEPARATOR.join(day["flags"])}
        for day in days
    )
    return text.getvalue()
