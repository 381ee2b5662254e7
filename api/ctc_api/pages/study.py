"""The page of a study or an evaluation: its conclusions, winners' maps, rankings, choice of k and members."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.evaluations import ListedEvaluation
from ctc_api.schemas.studies import Study
from ctc_engine.text.chance import chance_tables
from ctc_engine.text.criteria import rank_tables
from ctc_store.files.volume import Volume
from ctc_store.records import evaluations, resources

router = APIRouter(route_class=PageRoute)


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    kind: str
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        evaluation = _evaluation_of(resources.get(connection, self.kind, self.id))
        return Estimate(
            weights.of_resource(connection, self.id) + weights.of_evaluation(connection, evaluation)
        )

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.kind, self.id)
        resource = Study.of(row) if self.kind == "study" else ListedEvaluation.of(row)
        if row.status != "successful":
            return unfinished.page(self.visit, connection, resource, self.kind)
        return self.visit.render(
            "study.html",
            resource=resource,
            kind=self.kind,
            evaluation_id=_evaluation_of(row),
            evaluation=evaluations.get(connection, _evaluation_of(row)),
            dataset=resources.find(connection, "dataset", row.spec.get("dataset", "")),
            rank_tables=rank_tables,
            chance_tables=chance_tables,
        )


def _evaluation_of(row: Row[Any]) -> str:
    return row.result["evaluation"] if row.kind == "study" else row.id


@router.get("/studies/{id}")
async def study_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), "study", id))


@router.get("/evaluations/{id}")
async def evaluation_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), "evaluation", id))
