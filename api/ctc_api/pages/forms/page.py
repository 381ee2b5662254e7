"""A form's page."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel
from sqlalchemy import Connection

from ctc_api.access.refusals import read_only
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages.forms import setup, table
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_store.files.volume import Volume
from ctc_store.payloads.forms import Id
from ctc_store.records import aliases, resources

router = APIRouter(route_class=PageRoute)


class _Start(BaseModel, frozen=True):
    """The request of the resource that it is `like`, and fields to set over that."""

    like: Id | None = None
    dataset: Id | None = None
    publish: Literal["provisional", "final"] | None = None


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    name: str
    reference: str | None
    start: _Start

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(0)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        form = table.find(self.name, self.reference)
        if not self.visit.may_write:
            raise read_only()
        id = self.reference and aliases.resolve(connection, self.reference)
        owner = resources.get_finished(connection, "classification", id) if id else None
        like = self.start.like
        values = resources.get(connection, form.makes, like).spec | {"name": None} if like else {}
        values |= self.start.model_dump(exclude={"like"}, exclude_none=True)
        given = setup.for_new(connection, self.name, id, values)
        return self.visit.render("forms/new.html", form=form, owner=owner, setup=given)


@router.get("/new/{name}")
async def form_page(
    request: Request, reader: TheReader, name: PathId, start: Annotated[_Start, Query()]
) -> Response:
    return await reader.respond(_Page(Visit.of(request), name, None, start))


@router.get("/classifications/{reference}/new/{name}")
async def its_form_page(
    request: Request, reader: TheReader, reference: PathId, name: PathId, start: Annotated[_Start, Query()]
) -> Response:
    return await reader.respond(_Page(Visit.of(request), name, reference, start))
