"""What the page of any one resource does alike: until its job has succeeded, it is `unfinished`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.collection import Collection
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.answers import Computed
from ctc_store.files.volume import Volume
from ctc_store.records import resources


@dataclass(frozen=True)
class ResourcePage(Question):
    visit: Visit
    id: str
    collection: ClassVar[Collection]
    model: ClassVar[type[Computed]]
    """Of what the row itself holds."""
    template: ClassVar[str]

    @classmethod
    def add_route(cls, router: APIRouter) -> None:
        @router.get(cls.collection.path + "/{id}", name=f"{cls.collection.kind}_page")
        async def page(request: Request, reader: TheReader, id: PathId) -> Response:
            return await reader.respond(cls(Visit.of(request), id))

    @abstractmethod
    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        """The template's values, beside the `resource` and its `kind`."""

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(self.collection.one(self.id).estimate(connection).weight)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.collection.kind, self.id)
        resource = self.model.of(row, files_gone=volume.has_lost(row))
        if row.status != "successful":
            return unfinished.page(self.visit, connection, resource, row.kind)
        shown = self.show(connection, volume, row)
        return self.visit.render(self.template, resource=resource, kind=row.kind, **shown)


def owner_of(connection: Connection, row: Row[Any]) -> Row[Any]:
    """The classification that it was posted to."""
    return resources.get(connection, "classification", row.result["classification"])
