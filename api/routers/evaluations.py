"""Evaluations: the metrics of classifications, and comparisons between them."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.openapi.models import Example
from sqlalchemy import Connection

from api.attachments import attachment
from api.collection import Collection, Post
from api.parameters import PathId, TheStore, TheWatcher, Wait
from api.schemas.evaluations import Evaluation, EvaluationRequest, ListedEvaluation
from ctc_engine.errors import InputError
from ctc_engine.exports import table_as_csv
from ctc_engine.specs.tables import TABLES
from ctc_store import aliases, evaluations, resources
from ctc_store.store import Store

router = APIRouter(tags=["evaluations"])
EVALUATIONS = Collection("evaluation", "/evaluations", Evaluation, ListedEvaluation, evaluations.get)
_EXAMPLES = {
    title: Example(
        summary=f"{title} (fill in the ids)", value={"classifications": ["CLASSIFICATION_ID"], **spec}
    )
    for title, spec in {"Metrics": {}, "With stability": {"stability": {"coarsen": 2, "every": 4}}}.items()
}
Table = Annotated[
    str | None, Query(description="For CSV. By default, `metrics`.", json_schema_extra={"enum": list(TABLES)})
]


@router.post(EVALUATIONS.path, status_code=202)
async def create_evaluation(
    post: Post, body: Annotated[EvaluationRequest, Body(openapi_examples=_EXAMPLES)]
) -> Evaluation:
    """Evaluate each classification on its training days, compare each pair, and rank them."""

    def submit(connection: Connection) -> str:
        ids = [aliases.resolve(connection, reference) for reference in body.classifications]
        if len(set(ids)) < len(ids):
            raise InputError(
                "invalid_request", "An alias repeats one of the classifications. Name each once."
            )
        datasets = [dataset for id in ids for dataset in _datasets(connection, id)]
        bound = body.model_copy(update={"classifications": ids})
        return resources.submit(connection, "training", draft(bound, datasets))

    return await post.create(EVALUATIONS, body, submit)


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
    return resources.Draft(
        EVALUATIONS.kind, body.name, body.model_dump(mode="json"), inputs | body.surface_inputs
    )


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
        raise InputError(
            "invalid_request", f"`table` goes with `format=csv`, and is one of {', '.join(TABLES)}."
        )
    if format == "json":
        return await EVALUATIONS.get(store, watcher, id, wait)
    await EVALUATIONS.awaited(store, watcher, id, wait)
    return await run_in_threadpool(_csv, store, id, table or "metrics")


def _csv(store: Store, id: str, table: str) -> Response:
    with store.database.read() as connection:
        found = evaluations.get(connection, resources.get_finished(connection, EVALUATIONS.kind, id).id)
    return attachment(f"{id}_{table}.csv", table_as_csv(TABLES[table](found)))


EVALUATIONS.add_list_and_delete(router)
