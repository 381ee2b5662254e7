"""The page of Lamb types at every grid point: what was typed, the maps of frequency, and the file."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.lamb_grids import LambGrid
from ctc_engine.text.figures import LAMB_FIGURES
from ctc_engine.text.lamb_grid import sentences
from ctc_store.files.volume import Volume
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)
_KIND = "lamb_grid"


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(weights.of_resource(connection, self.id))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, _KIND, self.id)
        found = LambGrid.of(row, files_gone=volume.has_lost(row))
        if not found.summary:
            return unfinished.page(self.visit, connection, found, _KIND)
        return self.visit.render(
            "lamb_grid.html",
            resource=found,
            kind=_KIND,
            dataset=resources.get(connection, "dataset", found.spec["dataset"]),
            sentences=sentences(found.summary),
            captions=LAMB_FIGURES,
        )


@router.get("/lamb_grids/{id}")
async def lamb_grid_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), id))
