"""The page of Lamb types at every grid point: what was typed, the maps of frequency, and the file."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection, Row

from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.resource import ResourcePage
from ctc_api.routers.lamb_grids import LAMB_GRIDS
from ctc_api.schemas.lamb_grids import LambGrid
from ctc_engine.specs.lamb_grid import LambGridSummary
from ctc_engine.text.figures import LAMB_FIGURES
from ctc_engine.text.lamb_grid import sentences
from ctc_store.files.volume import Volume
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)


class _Page(ResourcePage):
    collection, model, template = LAMB_GRIDS, LambGrid, "lamb_grid.html"

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        return {
            "dataset": resources.get(connection, "dataset", row.spec["dataset"]),
            "sentences": sentences(LambGridSummary(**row.result["summary"])),
            "captions": LAMB_FIGURES,
        }


_Page.add_route(router)
