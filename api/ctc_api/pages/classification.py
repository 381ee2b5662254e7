"""A classification's page: today's type and the forecast, what it is, and the types themselves."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.about import about
from ctc_api.pages.desk.failures import failures
from ctc_api.pages.desk.forecast import days_of, systems_of
from ctc_api.pages.desk.section import OfSystem, Section, Shown
from ctc_api.pages.naming import aliases_of
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_engine.text.titles import method
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import InForce

router = APIRouter(route_class=PageRoute)


class _Overview(Section):
    template = "classification.html"

    def weigh(self, connection: Connection, id: str) -> int:
        study = resources.study_of(connection, resources.get(connection, "classification", id))
        ranking = weights.of_evaluation(connection, study.result["evaluation"]) if study else 0
        return 2 * weights.RUN + ranking

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        runs = InForce(connection, row.id)
        yield "about", about(connection, row)
        yield "method", method(row.spec["method"]["name"])
        yield "aliases", aliases_of(connection, [row.id])[row.id]
        yield "failures", failures(connection, row.id)
        yield "is_fed", catalogues.has_published(connection, row.id, None) or bool(runs.last_day())
        yield "systems", (systems := systems_of(connection, row, self.chosen(OfSystem).system))
        if systems.shown:
            yield "run", (run := runs.named(systems.shown))
            yield "days", days_of(connection, row, run)


@router.get("/classifications/{reference}")
async def classification_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Overview.of(request, reference))
