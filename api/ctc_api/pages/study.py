"""The page of a study or an evaluation: its conclusions, winners' maps, rankings, choice of k and members."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.reader import Estimate
from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.resource import ResourcePage
from ctc_api.routers.evaluations import EVALUATIONS
from ctc_api.routers.studies import STUDIES
from ctc_api.schemas.evaluations import ListedEvaluation
from ctc_api.schemas.studies import Study
from ctc_engine.text.chance import chance_tables
from ctc_engine.text.criteria import rank_tables
from ctc_store.files.volume import Volume
from ctc_store.records import evaluations, resources

router = APIRouter(route_class=PageRoute)


class _Findings(ResourcePage):
    template = "study.html"

    def estimate(self, connection: Connection) -> Estimate:
        id = _evaluation_of(resources.get(connection, self.collection.kind, self.id))
        return Estimate(weights.of_resource(connection, self.id) + weights.of_evaluation(connection, id))

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        return {
            "evaluation_id": _evaluation_of(row),
            "evaluation": evaluations.get(connection, _evaluation_of(row)),
            "dataset": resources.find(connection, "dataset", row.spec.get("dataset", "")),
            "rank_tables": rank_tables,
            "chance_tables": chance_tables,
        }


class _Study(_Findings):
    collection, model = STUDIES, Study


class _Evaluation(_Findings):
    collection, model = EVALUATIONS, ListedEvaluation


def _evaluation_of(row: Row[Any]) -> str:
    return row.result["evaluation"] if row.kind == "study" else row.id


_Study.add_route(router)
_Evaluation.add_route(router)
