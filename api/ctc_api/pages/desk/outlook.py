"""A run summed up by week, with the weather that its types imply."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.forecast import systems_of
from ctc_api.pages.desk.section import OfSystem, Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.desk.outlooks import OutlookQuestion
from ctc_api.schemas.text import START_PATTERN
from ctc_engine.specs.outlook import OutlookSpec
from ctc_store.db import paging, tables
from ctc_store.files.volume import Volume
from ctc_store.payloads.forms import Id
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)
_MOST_IMPACTS = 50


class _Choices(OfSystem):
    start: Annotated[str, Field(pattern=START_PATTERN)] | None = None
    impact: Id | None = None


class _Outlook(Section):
    template = "desk/outlook.html"

    def weigh(self, connection: Connection, id: str) -> int:
        return 2 * weights.RUN + weights.LIGHT * ("impact" in dict(self.query))

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        finished = resources.made_from("impact", row.id).where(tables.jobs.c.status == "successful")
        yield "impacts", list(paging.page(connection, finished, None, _MOST_IMPACTS)[0])
        yield "usual", OutlookSpec()
        asked = self.chosen(_Choices)
        yield "systems", (systems := systems_of(connection, row, asked.system))
        if systems.shown:
            spec = self.chosen(OutlookSpec)
            question = OutlookQuestion(row.id, systems.shown.system, asked.start, None, spec, asked.impact)
            yield "outlook", question.find(connection, volume)


@router.get("/classifications/{reference}/outlook")
async def outlook_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Outlook.of(request, reference))
