"""Evaluations: the metrics of classifications, and comparisons between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.collection import Collection, One
from ctc_api.downloads import attachment, csv_table, table_query
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheReader, TheStore, TheWatcher, Wait
from ctc_api.schemas.evaluations import Evaluation, ListedEvaluation
from ctc_engine.errors import InputError
from ctc_engine.text.exports import table_as_csv
from ctc_engine.text.tables import TABLES
from ctc_store.files.volume import Volume
from ctc_store.payloads.kinds import EvaluationRequest
from ctc_store.records import aliases, evaluations, resources


class _WithFindings(One):
    def weigh_details(self, connection: Connection) -> int:
        return weights.of_evaluation(connection, self.id)

    def in_detail(self, connection: Connection, row: Row[Any], found: Mapping[str, Any]) -> Content:
        return super().in_detail(connection, row, {**found, **dict(evaluations.get(connection, self.id))})


@dataclass(frozen=True)
class _AsCsv(_WithFindings):
    table: str

    def answer(self, connection: Connection, volume: Volume) -> Content:
        resources.get_finished(connection, self.kind, self.id)
        rows = TABLES[self.table](evaluations.get(connection, self.id))
        return attachment(f"{self.id}_{self.table}.csv", [table_as_csv(rows)])


router = APIRouter(tags=["evaluations"])
EVALUATIONS = Collection("evaluation", "/evaluations", Evaluation, ListedEvaluation, _WithFindings)


@router.post(EVALUATIONS.path, status_code=202, response_model=Evaluation)
async def create_evaluation(post: Post, body: EvaluationRequest) -> Response:
    """Evaluate each classification on its training days, compare each pair, and rank them."""

    def plan(connection: Connection) -> Plan:
        ids = [aliases.resolve(connection, reference) for reference in body.classifications]
        if len(set(ids)) < len(ids):
            raise InputError("invalid_request", "An alias repeats a classification. Name each once.")
        datasets = [dataset for id in ids for dataset in _datasets(connection, id)]
        return Plan("training", draft(body.model_copy(update={"classifications": ids}), datasets))

    return await post.submit(EVALUATIONS, body, plan)


def _datasets(connection: Connection, id: str) -> list[str]:
    if datasets := resources.datasets_of(resources.get_input(connection, "classification", id).spec):
        return datasets
    raise InputError(
        "no_dataset",
        f"{id} was imported, so this server lacks the dataset that it was trained on. "
        "Evaluate it where it was fitted, or fit it again here.",
    )


def draft(body: EvaluationRequest, datasets: Iterable[str]) -> resources.Draft:
    """`datasets` are those that the classifications were trained on."""
    inputs = dict.fromkeys(body.classifications, "classification") | dict.fromkeys(datasets, "dataset")
    inputs |= body.surface_inputs
    return resources.Draft(EVALUATIONS.kind, body.name, body.model_dump(mode="json"), inputs)


@router.get("/evaluations/{id}", response_model=Evaluation)
async def get_evaluation(
    store: TheStore,
    watcher: TheWatcher,
    reader: TheReader,
    id: PathId,
    wait: Wait = 0,
    format: Literal["json", "csv"] = "json",
    table: Annotated[str | None, table_query(TABLES)] = None,
) -> Response:
    """All of it as JSON, or one table as CSV."""
    name = csv_table(format, table, TABLES)
    await EVALUATIONS.wait(store, watcher, id, wait)
    return await reader.respond(
        _AsCsv(EVALUATIONS.kind, Evaluation, id, name) if name else EVALUATIONS.one(id)
    )


EVALUATIONS.add_list_and_delete(router)
