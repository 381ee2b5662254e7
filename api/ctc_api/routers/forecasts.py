"""Forecasts of the type, and their skill."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.collection import Collection, One
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import AsOf, OneSystem, PathId, TheReader, TheStore
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.forecasts import Forecast, ListedForecast, Verification
from ctc_engine.prediction.verification import verify
from ctc_store.files import imports
from ctc_store.files.volume import Volume
from ctc_store.payloads.kinds import ForecastRequest
from ctc_store.records import catalogues, forecasts, resources
from ctc_store.records.forecasts import InForce, IssuedRun


class _WithRuns(One):
    def weigh_details(self, connection: Connection) -> int:
        return weights.of_runs(connection, self.id)

    def in_detail(self, connection: Connection, row: Row[Any], found: Mapping[str, Any]) -> Content:
        return super().in_detail(
            connection, row, {**found, "runs": forecasts.brought_by(connection, self.id)}
        )


@dataclass(frozen=True)
class _Skill(Question):
    id: str
    system: str | None
    as_of: float | None

    def estimate(self, connection: Connection) -> Estimate:
        edition = resources.get_finished(connection, "classification", self.id).edition
        return Estimate(weights.of_days(connection, self.id) + weights.of_runs(connection, self.id), edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        id, as_of = self.id, self.as_of
        calendar = resources.get_finished(connection, "classification", id).result["summary"]["calendar"]
        system = InForce(connection, id, self.system, as_of).newest().system
        runs = list(InForce(connection, id, system, as_of))
        days = catalogues.get_days(connection, id, as_of=as_of)
        final = {date: day["type"] for date, day in days.items() if day["status"] == "final"}
        leads = verify(runs, final, calendar)
        return as_json(Verification(classification=id, system=system, runs=len(runs), leads=leads))


router = APIRouter(tags=["forecasts"])
FORECASTS = Collection("forecast", "/forecasts", Forecast, ListedForecast, _WithRuns)


@router.post("/classifications/{id}/forecasts", status_code=202, response_model=Forecast)
async def create_forecast(post: Post, id: PathId, body: ForecastRequest) -> Response:
    """Type each member of each run. It replaces an earlier one of its system and start that is no fuller."""

    def plan(connection: Connection) -> Plan:
        past = body.model_climatology
        draft = dependant(connection, id, FORECASTS.kind, body, body.uploads | (past.uploads if past else {}))
        for sources in filter(None, (body, past)):  # To refuse bad ones at once.
            sources.addresses(post.store.settings.prefixes)
            if sources.paths:
                imports.expand(post.store.settings.import_dir, sources.paths)
        return Plan("quick", draft)

    return await post.submit(FORECASTS, body, plan)


@router.get("/classifications/{id}/forecasts/latest")
def get_latest_run(store: TheStore, id: PathId, system: OneSystem = None, as_of: AsOf = None) -> IssuedRun:
    """The run that starts last."""
    with store.database.read() as connection:
        resources.get_finished(connection, "classification", id)
        return InForce(connection, id, system, as_of).newest()


@router.get("/classifications/{id}/verification", response_model=Verification)
async def get_verification(
    reader: TheReader, id: PathId, system: OneSystem = None, as_of: AsOf = None
) -> Response:
    """One system's skill by lead, against the final days. By default, that of the run that starts last."""
    return await reader.respond(_Skill(id, system, as_of))


FORECASTS.add_routes(router)
FORECASTS.add_list_by_classification(router)
