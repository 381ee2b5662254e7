"""Datasets: files read into one daily field."""

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.collection import Collection
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.schemas.datasets import Dataset
from ctc_store.payloads.kinds import DatasetRequest
from ctc_store.records import resources

router = APIRouter(tags=["datasets"])
DATASETS = Collection("dataset", "/datasets", Dataset)


@router.post(DATASETS.path, status_code=202, response_model=Dataset)
async def create_dataset(post: Post, body: DatasetRequest) -> Response:
    """Read files into one map a day. The `report` says what was found, chosen and converted."""

    def plan(connection: Connection) -> Plan:
        draft = resources.Draft(DATASETS.kind, body.name, body.model_dump(mode="json"), body.uploads)
        return Plan(queues.for_sources(connection, post.store.settings, body), draft)

    return await post.submit(DATASETS, body, plan)


DATASETS.add_routes(router)
DATASETS.add_rename(router)
