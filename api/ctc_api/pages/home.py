"""The first page: everything on the server, newest first."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Select

from ctc_api.collection import list_page
from ctc_api.pages.naming import aliases_of
from ctc_api.pages.rendering import PageRoute, render
from ctc_api.pages.today import present
from ctc_api.parameters import TheStore
from ctc_api.schemas.aliases import Alias
from ctc_api.schemas.answers import Page, Stored
from ctc_api.schemas.classifications import Classification
from ctc_api.schemas.datasets import Dataset
from ctc_api.schemas.jobs import Job
from ctc_api.schemas.studies import Study
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.queueing import jobs
from ctc_store.records import aliases, resources

router = APIRouter(route_class=PageRoute)
_ROWS = 12
Place = Annotated[str | None, Field(pattern=CURSOR_PATTERN)]
_JOBS = jobs.with_status(None)
_LISTS: dict[str, tuple[Select[Any], type[Stored]]] = {
    "aliases": (aliases.ALL, Alias),
    "jobs": (_JOBS.where(_JOBS.selected_columns.status.in_(jobs.ACTIVE)), Job),
    "classifications": (resources.outside_studies("classification"), Classification),
    "studies": (resources.of_kind("study"), Study),
    "datasets": (resources.of_kind("dataset"), Dataset),
}


class Cursors(BaseModel):
    """Each list is paged on its own."""

    aliases: Place = None
    jobs: Place = None
    classifications: Place = None
    studies: Place = None
    datasets: Place = None


@router.get("/")
def home_page(request: Request, store: TheStore, cursors: Annotated[Cursors, Query()]) -> Response:
    lists: dict[str, Page[Any]] = {
        name: list_page(store, *_LISTS[name], cursor, _ROWS) for name, cursor in cursors
    }
    with store.database.read() as connection:
        aliased = {alias.classification for alias in lists["aliases"].items}
        rows = {id: resources.get(connection, "classification", id) for id in aliased}
        return render(
            request,
            "home.html",
            lists=lists,
            cursors=cursors.model_dump(exclude_none=True),
            presents={id: present(connection, row) for id, row in rows.items()},
            aliases=aliases_of(connection, [one.id for one in lists["classifications"].items]),
            subjects={
                job.id: resources.find(connection, job.kind, job.resource) for job in lists["jobs"].items
            },
        )
