"""The first page: everything on the server, newest first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Select

from ctc_api.bulk.bodies import Content
from ctc_api.bulk.listing import Listing
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages.naming import aliases_of
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.pages.today import present
from ctc_api.parameters import TheReader
from ctc_api.schemas.answers import Stored
from ctc_api.schemas.classifications import Classification
from ctc_api.schemas.datasets import Dataset
from ctc_api.schemas.desk.aliases import Alias
from ctc_api.schemas.evaluations import ListedEvaluation
from ctc_api.schemas.jobs import Job
from ctc_api.schemas.lamb_grids import LambGrid
from ctc_api.schemas.studies import Study
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.files.volume import Volume
from ctc_store.queueing import jobs
from ctc_store.records import aliases, resources

router = APIRouter(route_class=PageRoute)
_ROWS = 12
Place = Annotated[str | None, Field(pattern=CURSOR_PATTERN)]
_LISTS: dict[str, tuple[type[Stored], Callable[..., Select[Any]], tuple[str, ...]]] = {
    "aliases": (Alias, aliases.every, ()),
    "jobs": (Job, jobs.with_status, jobs.ACTIVE),
    "classifications": (Classification, resources.outside_studies, ("classification",)),
    "studies": (Study, resources.of_kind, ("study",)),
    "evaluations": (ListedEvaluation, resources.outside_studies, ("evaluation",)),
    "lamb_grids": (LambGrid, resources.of_kind, ("lamb_grid",)),
    "datasets": (Dataset, resources.of_kind, ("dataset",)),
}


class Cursors(BaseModel, frozen=True):
    """Each list is paged on its own."""

    aliases: Place = None
    jobs: Place = None
    classifications: Place = None
    studies: Place = None
    evaluations: Place = None
    lamb_grids: Place = None
    datasets: Place = None


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    cursors: Cursors

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(sum(one.estimate(connection).weight for one in self._listings.values()))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        lists = {name: listing.page(connection) for name, listing in self._listings.items()}
        aliased = {alias.classification for alias in lists["aliases"].items}
        rows = {id: resources.get(connection, "classification", id) for id in aliased}
        return self.visit.render(
            "home.html",
            lists=lists,
            cursors=self.cursors.model_dump(exclude_none=True),
            presents={id: present(connection, row) for id, row in rows.items()},
            aliases=aliases_of(connection, [one.id for one in lists["classifications"].items]),
            subjects={
                job.id: resources.find(connection, job.kind, job.resource) for job in lists["jobs"].items
            },
        )

    @property
    def _listings(self) -> dict[str, Listing]:
        return {name: Listing(*_LISTS[name], cursor, _ROWS) for name, cursor in self.cursors}


@router.get("/")
async def home_page(request: Request, reader: TheReader, cursors: Annotated[Cursors, Query()]) -> Response:
    return await reader.respond(_Page(Visit.of(request), cursors))
