"""Any one day: its type, its map, its neighbours and its revisions."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.figures import days
from ctc_api.pages.desk.section import Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.today import present
from ctc_api.parameters import PathId, TheReader
from ctc_api.timeline import Timeline
from ctc_engine.classification.regime_series import moved
from ctc_engine.specs.base import Date
from ctc_store.files.volume import Volume
from ctc_store.records.days import maps

router = APIRouter(route_class=PageRoute)
_NEIGHBOURS = 3


class _Choices(BaseModel):
    date: Date | None = None


class _Day(Section):
    template = "desk/day.html"

    def weigh(self, connection: Connection, id: str) -> int:
        return (2 * _NEIGHBOURS + 1) * weights.RUN

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        timeline = Timeline(connection, row, None, None)
        date = self.chosen(_Choices).date or present(connection, row).day["date"]
        yield "day", timeline.day(date)
        around = (moved(date, timeline.calendar, step) for step in (-_NEIGHBOURS, _NEIGHBOURS))
        yield "neighbours", timeline.every_day(*around)
        yield "revisions", timeline.revisions(date)
        held = maps.held(connection, row.id, date, date).days.get(date)
        yield "is_published", bool(held and held.posted_at is not None and not held.withdrawn)
        yield "lack_of_map", days.lack_of_map(connection, row, date)


@router.get("/classifications/{reference}/days")
async def day_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Day.of(request, reference))
