"""Assignments: new days typed by a classification's frozen rule."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import TypeAdapter
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_long_json
from ctc_api.collection import Collection, One
from ctc_api.downloads import attachment
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheReader, TheStore, TheWatcher, Wait
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.desk.assignments import Assignment, ListedAssignment
from ctc_engine.specs.day import NamedDay
from ctc_engine.text import exports
from ctc_engine.text.exports import Day
from ctc_store.files.volume import Volume
from ctc_store.payloads.kinds import AssignmentRequest
from ctc_store.records import resources
from ctc_store.records.days import catalogues

_DAYS = TypeAdapter(list[NamedDay])


class _WithDays(One):
    def weigh_details(self, connection: Connection) -> int:
        return weights.of_days(connection, self.id)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.kind, self.id)
        if row.status != "successful":
            return super().answer(connection, volume)
        arrays = (_DAYS.dump_json(_DAYS.validate_python(days)) for days in _batches(connection, row))
        return as_long_json(Assignment.of(row, days=[]), arrays)


class _AsCsv(_WithDays):
    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get_finished(connection, self.kind, self.id)
        name = f"{row.result['classification']}_{row.id}.csv"
        return attachment(name, exports.batches_as_csv(partial(_batches, connection, row)))


def _batches(connection: Connection, assignment: Row[Any]) -> Iterator[list[Day]]:
    types = catalogues.get_types(connection, assignment.result["classification"])
    return (exports.with_names(days, types) for days in catalogues.assigned_days(connection, assignment.id))


router = APIRouter(tags=["assignments"])
ASSIGNMENTS = Collection("assignment", "/assignments", Assignment, ListedAssignment, _WithDays)


@router.post("/classifications/{id}/assignments", status_code=202, response_model=Assignment)
async def create_assignment(post: Post, id: PathId, body: AssignmentRequest) -> Response:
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


@router.get("/assignments/{id}", response_model=Assignment)
async def get_assignment(
    store: TheStore,
    watcher: TheWatcher,
    reader: TheReader,
    id: PathId,
    wait: Wait = 0,
    format: Literal["json", "csv"] = "json",
) -> Response:
    """All of it as JSON, or its days as CSV."""
    await ASSIGNMENTS.wait(store, watcher, id, wait)
    question = _WithDays if format == "json" else _AsCsv
    return await reader.respond(question(ASSIGNMENTS.kind, Assignment, id))


ASSIGNMENTS.add_list_and_delete(router)
ASSIGNMENTS.add_list_by_classification(router)
