"""Forecasts of the type, and their skill."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection

from ctc_api.collection import Collection
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import AsOf, OneSystem, PathId, TheStore
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.forecasts import Forecast, ListedForecast, Verification
from ctc_engine.prediction.verification import verify
from ctc_store.files import imports
from ctc_store.payloads.kinds import ForecastRequest
from ctc_store.records import catalogues, forecasts, resources
from ctc_store.records.forecasts import InForce, IssuedRun


def _details(connection: Connection, id: str) -> dict[str, Any]:
    return {"runs": forecasts.brought_by(connection, id)}


router = APIRouter(tags=["forecasts"])
FORECASTS = Collection("forecast", "/forecasts", Forecast, ListedForecast, _details)


@router.post("/classifications/{id}/forecasts", status_code=202)
async def create_forecast(post: Post, id: PathId, body: ForecastRequest) -> Forecast:
    """Type each member of each run. It replaces an earlier one of its system and start that is no fuller."""

    def plan(connection: Connection) -> Plan:
        past = body.model_climatology
        draft = dependant(connection, id, FORECASTS.kind, body, body.uploads | (past.uploads if past else {}))
        for sources in body, past:
            if sources and sources.paths:
                imports.expand(post.store.settings.import_dir, sources.paths)  # To refuse bad ones at once.
        return Plan("quick", draft)

    return await post.submit(FORECASTS, body, plan)


@router.get("/classifications/{id}/forecasts/latest")
def get_latest_run(store: TheStore, id: PathId, system: OneSystem = None, as_of: AsOf = None) -> IssuedRun:
    """The run that starts last."""
    with store.database.read() as connection:
        resources.get_finished(connection, "classification", id)
        return InForce(connection, id, system, as_of).newest()


@router.get("/classifications/{id}/verification")
def get_verification(
    store: TheStore, id: PathId, system: OneSystem = None, as_of: AsOf = None
) -> Verification:
    """One system's skill by lead, against the final days. By default, that of the run that starts last."""
    with store.database.read() as connection:
        calendar = resources.get_finished(connection, "classification", id).result["summary"]["calendar"]
        system = InForce(connection, id, system, as_of).newest().system
        runs = list(InForce(connection, id, system, as_of))
        days = catalogues.get_days(connection, id, as_of=as_of)
    final = {date: day["type"] for date, day in days.items() if day["status"] == "final"}
    return Verification(classification=id, system=system, runs=len(runs), leads=verify(runs, final, calendar))


FORECASTS.add_routes(router)
FORECASTS.add_list_by_classification(router)
