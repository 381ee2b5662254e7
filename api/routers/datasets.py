"""Datasets: files read into one daily field."""

from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.openapi.models import Example
from sqlalchemy import Connection

from api import queues
from api.collection import Collection, Post
from api.schemas.datasets import Dataset, DatasetRequest
from ctc_store import resources

router = APIRouter(tags=["datasets"])
DATASETS = Collection("dataset", "/datasets", Dataset)
_EXAMPLES = {
    "upload": Example(summary="An upload (fill in its id)", value={"files": ["FILE_ID"]}),
    "import": Example(summary="Files on the server", value={"paths": ["*.nc"], "name": "Reanalysis"}),
}


@router.post(DATASETS.path, status_code=202)
async def create_dataset(
    post: Post, body: Annotated[DatasetRequest, Body(openapi_examples=_EXAMPLES)]
) -> Dataset:
    """Read files into one map a day. The `report` says what was found, chosen and converted."""
    settings = post.store.settings

    def submit(connection: Connection) -> str:
        queue = queues.for_size(settings, queues.size_of(connection, settings, body))
        draft = resources.Draft(DATASETS.kind, body.name, body.model_dump(mode="json"), body.uploads)
        return resources.submit(connection, queue, draft)

    return await post.create(DATASETS, body, submit)


DATASETS.add_routes(router)
