"""Forecasts of the type, and their skill."""

from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection

from api import queues
from api.collection import Collection, Post
from api.parameters import AsOf, OneSystem, PathId, TheStore
from api.routers import classifications
from api.schemas.forecasts import Forecast, ForecastRequest, ListedForecast, Verification
from ctc_engine.verification import verify
from ctc_store import catalogues, forecasts, resources
from ctc_store.forecasts import InForce, IssuedRun


def _details(connection: Connection, id: str) -> dict[str, Any]:
    return {"runs": forecasts.brought_by(connection, id)}


router = APIRouter(tags=["forecasts"])
FORECASTS = Collection("forecast", "/forecasts", Forecast, ListedForecast, _details)


@router.post("/classifications/{id}/forecasts", status_code=202)
async def create_forecast(post: Post, id: PathId, body: ForecastRequest) -> Forecast:
    """Type each member of each run. A run replaces, whole, any earlier one of its system and start."""

    def submit(connection: Connection) -> str:
        past = body.model_climatology
        uploads = body.uploads | (past.uploads if past else {})
        draft = classifications.dependant(connection, id, FORECASTS.kind, body, uploads)
        for sources in filter(None, (body, past)):
            queues.size_of(connection, post.store.settings, sources)  # To refuse bad paths at once.
        return resources.submit(connection, "quick", draft)

    return await post.create(FORECASTS, body, submit)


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
