"""Assignments: new days typed by a classification's frozen rule."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.collection import Collection
from ctc_api.downloads import attachment
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheStore, TheWatcher, Wait
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.assignments import Assignment, ListedAssignment
from ctc_engine.text import exports
from ctc_store.payloads.kinds import AssignmentRequest
from ctc_store.records import catalogues, resources


def _details(connection: Connection, id: str) -> dict[str, Any]:
    types = catalogues.get_types(
        connection, resources.get(connection, "assignment", id).result["classification"]
    )
    return {"days": exports.with_names(list(catalogues.get_days(connection, id).values()), types)}


router = APIRouter(tags=["assignments"])
ASSIGNMENTS = Collection("assignment", "/assignments", Assignment, ListedAssignment, _details)


@router.post("/classifications/{id}/assignments", status_code=202)
async def create_assignment(post: Post, id: PathId, body: AssignmentRequest) -> Assignment:
    """Type the days of files or of a dataset. With `publish`, they extend the catalogue for good."""
    settings = post.store.settings

    def plan(connection: Connection) -> Plan:
        draft = dependant(connection, id, ASSIGNMENTS.kind, body, body.uploads | body.datasets)
        if body.dataset:
            queue = queues.for_datasets(connection, settings, body.datasets)
        else:
            queue = queues.for_sources(connection, settings, body)
        # Today's analysis may be one day of a large file, and must not wait behind training.
        return Plan("quick" if body.publish else queue, draft)

    return await post.submit(ASSIGNMENTS, body, plan)


@router.get("/assignments/{id}", response_model=Assignment, responses={200: {"content": {"text/csv": {}}}})
async def get_assignment(
    store: TheStore, watcher: TheWatcher, id: PathId, wait: Wait = 0, format: Literal["json", "csv"] = "json"
) -> Any:
    """All of it as JSON, or its days as CSV."""
    if format == "json":
        return await ASSIGNMENTS.get(store, watcher, id, wait)
    return await ASSIGNMENTS.export(store, watcher, id, wait, _csv)


def _csv(connection: Connection, assignment: Row[Any]) -> Response:
    name = f"{assignment.result['classification']}_{assignment.id}.csv"
    return attachment(name, exports.days_as_csv(_details(connection, assignment.id)["days"]))


ASSIGNMENTS.add_list_and_delete(router)
ASSIGNMENTS.add_list_by_classification(router)
