"""Datasets: files read into one daily field."""

from typing import Annotated

from fastapi import APIRouter
from sqlalchemy import Connection

from api import examples, queues
from api.collection import Collection
from api.posting import Plan, Post
from api.schemas.datasets import Dataset, DatasetRequest
from ctc_store import resources

router = APIRouter(tags=["datasets"])
DATASETS = Collection("dataset", "/datasets", Dataset)


@router.post(DATASETS.path, status_code=202)
async def create_dataset(post: Post, body: Annotated[DatasetRequest, examples.DATASETS]) -> Dataset:
    """Read files into one map a day. The `report` says what was found, chosen and converted."""

    def plan(connection: Connection) -> Plan:
        draft = resources.Draft(DATASETS.kind, body.name, body.model_dump(mode="json"), body.uploads)
        return Plan(queues.for_sources(connection, post.store.settings, body), draft)

    return await post.submit(DATASETS, body, plan)


DATASETS.add_routes(router)
