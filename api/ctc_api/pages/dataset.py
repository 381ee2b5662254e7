"""A dataset's page: the report on what was read."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.datasets import Dataset
from ctc_store.db import paging, tables
from ctc_store.files.volume import Volume
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)
_SUGGESTED = 5


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(weights.of_resource(connection, self.id))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, "dataset", self.id)
        dataset = Dataset.of(row, files_gone=volume.has_lost(row))
        if dataset.status != "successful":
            return unfinished.page(self.visit, connection, dataset, "dataset")
        fitted = resources.outside_studies("classification").where(tables.jobs.c.status == "successful")
        newest, _ = paging.page(connection, fitted, None, _SUGGESTED)
        return self.visit.render("dataset.html", resource=dataset, classifications=newest)


@router.get("/datasets/{id}")
async def dataset_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), id))
