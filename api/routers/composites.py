"""Mean maps of any other dataset, by a classification's types."""

from fastapi import APIRouter
from fastapi.responses import FileResponse
from sqlalchemy import Connection

from api import queues
from api.collection import Collection
from api.downloads import NetcdfResponse, stored_netcdf
from api.parameters import PathId, TheStore
from api.posting import Plan, Post
from api.routers.classifications import dependant
from api.schemas.composites import Composite, CompositeRequest
from ctc_store.volume import COMPOSITES

router = APIRouter(tags=["composites"])
OF_DATASETS = Collection("composite", "/composites", Composite)


@router.post("/classifications/{id}/composites", status_code=202)
async def create_composite(post: Post, id: PathId, body: CompositeRequest) -> Composite:
    """Average a gridded dataset by type, on the training days that it has."""

    def plan(connection: Connection) -> Plan:
        draft = dependant(connection, id, OF_DATASETS.kind, body, {body.dataset: "dataset"})
        return Plan(queues.for_datasets(connection, post.store.settings, [body.dataset]), draft)

    return await post.submit(OF_DATASETS, body, plan)


OF_DATASETS.add_routes(router)
OF_DATASETS.add_list_by_classification(router)


@router.get("/composites/{id}/composites.nc", response_class=NetcdfResponse)
def get_composite_maps(store: TheStore, id: PathId) -> FileResponse:
    """Each type's mean map and anomaly, as CF NetCDF."""
    return stored_netcdf(store, OF_DATASETS.kind, id, COMPOSITES)
