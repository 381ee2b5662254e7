"""Lamb types at every grid point of a dataset."""

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.collection import Collection
from ctc_api.downloads import NetcdfResponse, stored
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheStore
from ctc_api.schemas.lamb_grids import LambGrid
from ctc_store.files.volume import LAMB_GRID
from ctc_store.payloads.kinds import LambGridRequest
from ctc_store.records.resources import Draft

router = APIRouter(tags=["Lamb grids"])
LAMB_GRIDS = Collection("lamb_grid", "/lamb_grids", LambGrid)


@router.post(LAMB_GRIDS.path, status_code=202, response_model=LambGrid)
async def create_lamb_grid(post: Post, body: LambGridRequest) -> Response:
    """Find each day's Lamb type at every point of a dataset, as `jenkinson` does for one centre."""

    def plan(connection: Connection) -> Plan:
        draft = Draft(LAMB_GRIDS.kind, body.name, body.model_dump(mode="json"), {body.dataset: "dataset"})
        return Plan(queues.for_datasets(connection, post.store.settings, [body.dataset]), draft)

    return await post.submit(LAMB_GRIDS, body, plan)


LAMB_GRIDS.add_routes(router)


@router.get("/lamb_grids/{id}/lamb_grid.nc", response_class=NetcdfResponse)
def get_lamb_grid_arrays(store: TheStore, id: PathId) -> Response:
    """Each day's types and gales, and their frequencies, as CF NetCDF."""
    return stored(store, LAMB_GRIDS.kind, id, LAMB_GRID)
