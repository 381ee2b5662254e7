"""A form's page."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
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


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    name: str
    reference: str | None
    dataset: str | None
    like: str | None = None
    """A resource whose request it starts from."""

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(0)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        form = table.find(self.name, self.reference)
        if not self.visit.may_write:
            raise read_only()
        id = self.reference and aliases.resolve(connection, self.reference)
        owner = resources.get_finished(connection, "classification", id) if id else None
        values = resources.get(connection, form.makes, self.like).spec | {"name": None} if self.like else {}
        values |= {"dataset": self.dataset} if self.dataset else {}
        given = setup.for_new(connection, self.name, id, values)
        return self.visit.render("forms/new.html", form=form, owner=owner, setup=given)


@router.get("/new/{name}")
async def form_page(
    request: Request, reader: TheReader, name: PathId, dataset: Id | None = None, like: Id | None = None
) -> Response:
    return await reader.respond(_Page(Visit.of(request), name, None, dataset, like))


@router.get("/classifications/{reference}/new/{name}")
async def its_form_page(
    request: Request, reader: TheReader, reference: PathId, name: PathId, dataset: Id | None = None
) -> Response:
    return await reader.respond(_Page(Visit.of(request), name, reference, dataset))
