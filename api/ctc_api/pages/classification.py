"""A classification's page: today's type, the forecast, and the types themselves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row, exists, select

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.naming import aliases_of
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.pages.today import present
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.classifications import Classification
from ctc_store.db import paging, tables
from ctc_store.files.volume import Volume
from ctc_store.records import aliases, resources
from ctc_store.records.desk.forecasts import InForce

router = APIRouter(route_class=PageRoute)


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    reference: str

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(weights.of_resource(connection, aliases.resolve(connection, self.reference)))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, "classification", aliases.resolve(connection, self.reference))
        classification = Classification.of(row, files_gone=volume.has_lost(row))
        if row.status != "successful":
            path = "models" if "file" in row.spec else "classifications"
            return unfinished.page(self.visit, connection, classification, "classification", path)
        runs = InForce(connection, row.id)
        return self.visit.render(
            "classification.html",
            resource=classification,
            reference=self.reference,
            study=resources.study_of(connection, row),
            aliases=aliases_of(connection, [row.id])[row.id],
            datasets=[resources.get(connection, "dataset", id) for id in resources.datasets_of(row.spec)],
            present=present(connection, row),
            run=runs.newest() if runs.last_day() else None,
            failures=list(_failures(connection, row.id)),
        )


@router.get("/classifications/{reference}")
async def classification_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    """The page links by id, so that its pictures match its words even if the alias moves."""
    return await reader.respond(_Page(Visit.of(request), reference))


def _failures(connection: Connection, id: str) -> Iterator[Row[Any]]:
    """The last request of each kind, if it failed. A later one that succeeded may have been deleted."""
    for kind, brought in ("assignment", tables.days), ("forecast", tables.runs):
        for last in paging.page(connection, resources.made_from(kind, id), None, 1)[0]:
            later = exists().where(brought.c.classification == id, brought.c.posted_at > last.created_at)
            if last.status == "failed" and not connection.scalar(select(later)):
                yield last
