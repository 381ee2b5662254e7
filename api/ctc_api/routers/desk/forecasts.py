"""Forecasts of the type, and their skill."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.collection import Collection, One
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import AsOf, OneSystem, PathId, TheStore
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.desk.forecasts import Forecast, ListedForecast
from ctc_api.schemas.desk.runs import Run
from ctc_store.files.volume import Volume
from ctc_store.payloads.kinds import ForecastRequest
from ctc_store.records import resources
from ctc_store.records.days import retyping
from ctc_store.records.desk import forecasts, reforecasts, systems
from ctc_store.records.desk.forecasts import InForce


class _WithRuns(One):
    def weigh_details(self, connection: Connection) -> int:
        return weights.of_runs(connection, self.id)

    def details(self, connection: Connection, volume: Volume, row: Row[Any]) -> Mapping[str, Any]:
        return {"runs": forecasts.brought_by(connection, self.id)}


router = APIRouter(tags=["forecasts"])
FORECASTS = Collection("forecast", "/forecasts", Forecast, ListedForecast, _WithRuns)


@router.post("/classifications/{id}/forecasts", status_code=202, response_model=Forecast)
async def create_forecast(post: Post, id: PathId, body: ForecastRequest) -> Response:
    """Type each member of each run. It replaces an earlier one of its system and start that is no fuller."""

    def plan(connection: Connection) -> Plan:
        past = body.model_climatology
        inputs = body.uploads | (past.uploads if past else {})
        inputs |= retyping.record_of(resources.get(connection, "classification", id))
        if body.use_reforecasts and not past:
            inputs |= reforecasts.needed(reforecasts.by_system(connection, id)[body.system])
        draft = dependant(connection, id, FORECASTS.kind, body, inputs)
        systems.admit(connection, id, body.system)
        for sources in filter(None, (body, past)):  # To refuse bad ones at once.
            queues.for_sources(connection, post.store.settings, sources)
        return Plan("quick", draft)

    return await post.submit(FORECASTS, body, plan)


@router.get("/classifications/{id}/forecasts/latest")
def get_latest_run(store: TheStore, id: PathId, system: OneSystem = None, as_of: AsOf = None) -> Run:
    """The newest run of the preferred system."""
    with store.database.read() as connection:
        row = resources.get_finished(connection, "classification", id)
        return Run.of(InForce(connection, id, system, as_of).newest(), row, as_of)


FORECASTS.add_routes(router)
FORECASTS.add_list_by_classification(router)
