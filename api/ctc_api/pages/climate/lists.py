"""The impacts and the projections that were made of a classification, newest first."""

from typing import Annotated, Any, ClassVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row

from ctc_api.bulk.listing import Listing
from ctc_api.collection import Collection
from ctc_api.pages.desk.section import Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.impacts import IMPACTS
from ctc_api.routers.projections import PROJECTIONS
from ctc_api.schemas.jobs import Job
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.files.volume import Volume
from ctc_store.queueing import jobs
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)
_ROWS = 20


class _Place(BaseModel):
    cursor: Annotated[str, Field(pattern=CURSOR_PATTERN)] | None = None


class _List(Section):
    template = "climate/list.html"
    collection: ClassVar[Collection]

    def weigh(self, connection: Connection, id: str) -> int:
        return self._listing(id, None).estimate(connection).weight

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        yield "kind", self.collection.kind
        yield "page", (page := self._listing(row.id, self.chosen(_Place).cursor).page(connection))
        active = [one for one in page.items if one.status in jobs.ACTIVE]
        yield "jobs", {one.id: Job.of(jobs.get(connection, one.job)) for one in active}

    def _listing(self, id: str, cursor: str | None) -> Listing:
        model = self.collection.listed or self.collection.model
        return Listing(model, resources.made_from, (self.collection.kind, id), cursor, _ROWS)


class _Impacts(_List):
    collection = IMPACTS


class _Projections(_List):
    collection = PROJECTIONS


@router.get("/classifications/{reference}/impacts")
async def impacts_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Impacts.of(request, reference))


@router.get("/classifications/{reference}/projections")
async def projections_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Projections.of(request, reference))
