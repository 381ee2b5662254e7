"""A classification's types, merged into named groups."""

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId
from ctc_api.routers.classifications import CLASSIFICATIONS
from ctc_api.schemas.classifications import Classification
from ctc_store.payloads.merges import MergeRequest
from ctc_store.records import resources
from ctc_store.records.days import catalogues

router = APIRouter(tags=["classifications"])
_NOT_INHERITED = "match", "file"


@router.post("/classifications/{id}/merges", status_code=202, response_model=Classification)
async def create_merge(post: Post, id: PathId, body: MergeRequest) -> Response:
    """Make a new classification, whose types are groups of this one's. A day is in the group of its type.

    It takes over the days that are published so far. Later days, and forecasts, are posted to each apart.
    """

    def plan(connection: Connection) -> Plan:
        parent = resources.get(connection, CLASSIFICATIONS.kind, id)
        if parent.status == "successful":  # Otherwise the job finds any fault.
            body.groups(catalogues.get_types(connection, id))
        spec = {name: part for name, part in parent.spec.items() if name not in _NOT_INHERITED}
        spec |= body.model_dump(mode="json") | {"merged_from": id}
        datasets = resources.datasets_of(spec)
        inputs = {id: CLASSIFICATIONS.kind} | dict.fromkeys(datasets, "dataset")
        return Plan(
            queues.for_datasets(connection, post.store.settings, datasets),
            resources.Draft(CLASSIFICATIONS.kind, body.name, spec, inputs),
        )

    return await post.submit(CLASSIFICATIONS, body, plan)
