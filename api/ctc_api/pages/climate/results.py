"""The page of an impact, and that of a projection."""

from abc import abstractmethod
from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection, Row

from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.resource import ResourcePage, owner_of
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


class _Result(ResourcePage):
    template = "climate/result.html"

    @abstractmethod
    def found(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
        """Its `outline`, the names of the `tables` that come as CSV, and whatever else its template shows."""

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        owner = owner_of(connection, row)
        return {"owner": owner} | ({} if volume.has_lost(row) else self.found(connection, volume, row, owner))


class _Impact(_Result):
    collection, model = impacts.IMPACTS, ListedImpact

    def found(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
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

    def found(self, connection: Connection, volume: Volume, row: Row[Any], owner: Row[Any]) -> dict[str, Any]:
        found = projections.tables_of(connection, volume, row)
        # If the record holds fewer months than were asked for, its maps are only left out.
        months = set(owner.spec["selection"]["months"] or range(1, 13))
        return {
            "outline": of_projection.outline(found, months),
            "tables": [name for name, table in TABLES.items() if any(table.rows(found))],
        }


_Impact.add_route(router)
_Projection.add_route(router)
