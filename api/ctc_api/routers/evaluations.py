"""Evaluations: the metrics of classifications, and comparisons between them."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from sqlalchemy import Connection, Row

from ctc_api import examples
from ctc_api.collection import Collection
from ctc_api.downloads import attachment
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheStore, TheWatcher, Wait
from ctc_api.schemas.evaluations import Evaluation, ListedEvaluation
from ctc_engine.errors import InputError
from ctc_engine.text.exports import table_as_csv
from ctc_engine.text.tables import TABLES
from ctc_store.payloads.kinds import EvaluationRequest
from ctc_store.records import aliases, evaluations, resources

router = APIRouter(tags=["evaluations"])
EVALUATIONS = Collection("evaluation", "/evaluations", Evaluation, ListedEvaluation, evaluations.get)
Table = Annotated[
    str | None, Query(description="For CSV. By default, `metrics`.", json_schema_extra={"enum": list(TABLES)})
]


@router.post(EVALUATIONS.path, status_code=202)
async def create_evaluation(
    post: Post, body: Annotated[EvaluationRequest, examples.EVALUATIONS]
) -> Evaluation:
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


@router.get("/evaluations/{id}", response_model=Evaluation, responses={200: {"content": {"text/csv": {}}}})
async def get_evaluation(
    store: TheStore,
    watcher: TheWatcher,
    id: PathId,
    wait: Wait = 0,
    format: Literal["json", "csv"] = "json",
    table: Table = None,
) -> Any:
    """All of it as JSON, or one table as CSV."""
    if table is not None and (format != "csv" or table not in TABLES):
        choices = ", ".join(TABLES)
        raise InputError("invalid_request", f"`table` goes with `format=csv`, and is one of {choices}.")
    if format == "json":
        return await EVALUATIONS.get(store, watcher, id, wait)
    return await EVALUATIONS.export(store, watcher, id, wait, partial(_csv, table or "metrics"))


def _csv(table: str, connection: Connection, evaluation: Row[Any]) -> Response:
    rows = TABLES[table](evaluations.get(connection, evaluation.id))
    return attachment(f"{evaluation.id}_{table}.csv", table_as_csv(rows))


EVALUATIONS.add_list_and_delete(router)
