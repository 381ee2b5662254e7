"""The page of an impact, and that of a projection."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.collection import Collection
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers import impacts, projections
from ctc_api.schemas.impacts import ListedImpact
from ctc_api.schemas.projections import ListedProjection
from ctc_engine.specs.impact import ImpactSummary
from ctc_engine.text.climate.projections import TABLES
from ctc_engine.text.outlines import impacts as of_impact
from ctc_engine.text.outlines import projections as of_projection
from ctc_engine.text.type_titles import title
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues

router = APIRouter(route_class=PageRoute)


@dataclass(frozen=True)
class _Result(Question):
    visit: Visit
    id: str
    collection: ClassVar[Collection]
    model: ClassVar[type[ListedImpact | ListedProjection]]

    @abstractmethod
    def show(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
        """Its `outline`, the names of the `tables` that come as CSV, and whatever else its template shows."""

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(self.collection.one(self.id).estimate(connection).weight)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        kind = self.collection.kind
        row = resources.get(connection, kind, self.id)
        resource = self.model.of(row, files_gone=volume.has_lost(row))
        if row.status != "successful":
            return unfinished.page(self.visit, connection, resource, kind)
        owner = resources.get(connection, "classification", resource.classification)
        shown = {} if resource.files_gone else self.show(connection, volume, row, owner)
        return self.visit.render("climate/result.html", resource=resource, kind=kind, owner=owner, **shown)


class _Impact(_Result):
    collection, model = impacts.IMPACTS, ListedImpact

    def show(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
        tables = impacts.tables_of(connection, volume, row) if impacts.is_listed(row) else None
        types = [title(one.type, one.name) for one in catalogues.get_types(connection, owner.id)]
        columns = of_impact.Columns.of(ImpactSummary(**row.result["summary"]), types, tables)
        return {
            "outline": of_impact.outline(columns, row.result["findings"]),
            "tables": [name for name, rows in tables or () if rows],
            "dataset": resources.get(connection, "dataset", row.spec["dataset"]),
        }


class _Projection(_Result):
    collection, model = projections.PROJECTIONS, ListedProjection

    def show(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
        found = projections.tables_of(connection, volume, row)
        # If the record holds fewer months than were asked for, its maps are only left out.
        months = set(owner.spec["selection"]["months"] or range(1, 13))
        return {
            "outline": of_projection.outline(found, months),
            "tables": [name for name, table in TABLES.items() if any(table.rows(found))],
        }


@router.get("/impacts/{id}")
async def impact_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Impact(Visit.of(request), id))


@router.get("/projections/{id}")
async def projection_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Projection(Visit.of(request), id))
