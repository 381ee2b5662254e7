"""Assignments: new days typed by a classification's frozen rule."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection

from api import queues
from api.attachments import attachment
from api.collection import Collection, Post
from api.parameters import PathId, TheStore, TheWatcher, Wait
from api.routers import classifications
from api.schemas.assignments import Assignment, AssignmentRequest, ListedAssignment
from ctc_engine import exports
from ctc_store import catalogues, resources
from ctc_store.store import Store


def _details(connection: Connection, id: str) -> dict[str, Any]:
    return {"days": list(catalogues.get_days(connection, id).values())}


router = APIRouter(tags=["assignments"])
ASSIGNMENTS = Collection("assignment", "/assignments", Assignment, ListedAssignment, _details)


@router.post("/classifications/{id}/assignments", status_code=202)
async def create_assignment(post: Post, id: PathId, body: AssignmentRequest) -> Assignment:
    """Type the days of files or of a dataset. With `publish`, they extend the catalogue for good."""
    settings = post.store.settings

    def submit(connection: Connection) -> str:
        draft = classifications.dependant(
            connection, id, ASSIGNMENTS.kind, body, body.uploads | body.datasets
        )
        if body.dataset:
            queue = queues.for_datasets(connection, settings, body.datasets)
        else:
            queue = queues.for_size(settings, queues.size_of(connection, settings, body))
        # Today's analysis may be one day of a large file, and must not wait behind training.
        return resources.submit(connection, "quick" if body.publish else queue, draft)

    return await post.create(ASSIGNMENTS, body, submit)


@router.get("/assignments/{id}", response_model=Assignment, responses={200: {"content": {"text/csv": {}}}})
async def get_assignment(
    store: TheStore, watcher: TheWatcher, id: PathId, wait: Wait = 0, format: Literal["json", "csv"] = "json"
) -> Any:
    """All of it as JSON, or its days as CSV."""
    if format == "json":
        return await ASSIGNMENTS.get(store, watcher, id, wait)
    await ASSIGNMENTS.awaited(store, watcher, id, wait)
    return await run_in_threadpool(_csv, store, id)


def _csv(store: Store, id: str) -> Response:
    with store.database.read() as connection:
        classification = resources.get_finished(connection, ASSIGNMENTS.kind, id).result["classification"]
        days = _details(connection, id)["days"]
    return attachment(f"{classification}_{id}.csv", exports.days_as_csv(days))


ASSIGNMENTS.add_list_and_delete(router)
ASSIGNMENTS.add_list_by_classification(router)
