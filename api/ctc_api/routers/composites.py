"""Mean maps of any other dataset, by a classification's types."""

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.collection import Collection
from ctc_api.downloads import NetcdfResponse, netcdf
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheGallery
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.composites import Composite
from ctc_store.files.volume import COMPOSITES
from ctc_store.payloads.kinds import CompositeRequest

router = APIRouter(tags=["composites"])
OF_DATASETS = Collection("composite", "/composites", Composite)


@router.post("/classifications/{id}/composites", status_code=202, response_model=Composite)
async def create_composite(post: Post, id: PathId, body: CompositeRequest) -> Response:
    """Average a gridded dataset by type, on the training days that it has."""

    def plan(connection: Connection) -> Plan:
        draft = dependant(connection, id, OF_DATASETS.kind, body, {body.dataset: "dataset"})
        return Plan(queues.for_datasets(connection, post.store.settings, [body.dataset]), draft)

    return await post.submit(OF_DATASETS, body, plan)


OF_DATASETS.add_routes(router)
OF_DATASETS.add_list_by_classification(router)


@router.get("/composites/{id}/composites.nc", response_class=NetcdfResponse)
async def get_composite_maps(gallery: TheGallery, id: PathId) -> Response:
    """Each type's mean map and anomaly, as CF NetCDF."""
    return await netcdf(gallery, OF_DATASETS.kind, id, COMPOSITES)
