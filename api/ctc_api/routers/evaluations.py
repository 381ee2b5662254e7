"""Evaluations: the metrics of classifications, and comparisons between them."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.collection import Collection, One, Rows
from ctc_api.jobs.posting import Plan, Post
from ctc_api.schemas.evaluations import Evaluation, ListedEvaluation
from ctc_engine.errors import InputError
from ctc_engine.text.tables import TABLES
from ctc_store.files.volume import Volume
from ctc_store.payloads.kinds import EvaluationRequest
from ctc_store.records import aliases, evaluations, resources


class _WithFindings(One):
    def weigh_details(self, connection: Connection) -> int:
        return weights.of_evaluation(connection, self.id)

    def details(self, connection: Connection, volume: Volume, row: Row[Any]) -> Mapping[str, Any]:
        return dict(evaluations.get(connection, self.id))

    def rows(self, connection: Connection, volume: Volume, row: Row[Any], table: str) -> Rows:
        return TABLES[table](evaluations.get(connection, self.id))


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


EVALUATIONS.add_get_with_tables(router, list(TABLES))
EVALUATIONS.add_list_and_delete(router)
