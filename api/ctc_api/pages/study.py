"""A study's page: its conclusions, its winners' maps, its rankings, its choice of k and its members."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.studies import Study
from ctc_engine.text.criteria import rank_tables
from ctc_store.files.volume import Volume
from ctc_store.records import evaluations, resources

router = APIRouter(route_class=PageRoute)


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        evaluation = resources.get(connection, "study", self.id).result["evaluation"]
        return Estimate(
            weights.of_resource(connection, self.id) + weights.of_evaluation(connection, evaluation)
        )

    def answer(self, connection: Connection, volume: Volume) -> Content:
        study = Study.of(resources.get(connection, "study", self.id))
        if study.status != "successful":
            return unfinished.page(self.visit, connection, study, "study", "studies")
        return self.visit.render(
            "study.html",
            resource=study,
            evaluation=evaluations.get(connection, study.evaluation),
            dataset=resources.get(connection, "dataset", study.spec["dataset"]),
            rank_tables=rank_tables,
        )


@router.get("/studies/{id}")
async def study_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), id))
