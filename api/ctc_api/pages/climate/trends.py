"""A classification's trends, over all of its record or between two dates."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.section import Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.trends import TrendsQuestion
from ctc_engine.specs.base import Period
from ctc_engine.text.climate.trends import TABLES
from ctc_engine.text.outlines.trends import outline
from ctc_store.files.volume import Volume

router = APIRouter(route_class=PageRoute)


class _Trends(Section):
    template = "climate/trends.html"

    def weigh(self, connection: Connection, id: str) -> int:
        return weights.of_days(connection, id)

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        period = self.chosen(Period)
        found = TrendsQuestion(row.id, period, None).find(connection)
        yield "period", period.model_dump(exclude_none=True)
        yield "outline", outline(found)
        yield "tables", [name for name, table in TABLES.items() if any(table.rows(found))]


@router.get("/classifications/{reference}/trends")
async def trends_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Trends.of(request, reference))
