"""Past runs of a forecast system, sent once and kept to correct its later runs."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.collection import Collection, One
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.desk.forecasts import ListedReforecast, Reforecast
from ctc_store.files.volume import Volume
from ctc_store.payloads.reforecasts import ReforecastRequest
from ctc_store.records.desk import reforecasts, systems
from ctc_store.store import Store


class _WithUse(One):
    def details(self, connection: Connection, volume: Volume, row: Row[Any]) -> Mapping[str, Any]:
        sets = reforecasts.by_system(connection, row.result["classification"])[row.spec["system"]]
        return {"in_use": any(one.id == self.id for one in reforecasts.in_use(sets))}


class _Reforecasts(Collection):
    def delete(self, store: Store, id: str) -> None:
        with store.database.write() as connection:
            locations = reforecasts.remove(connection, id)
        store.volume.discard(locations)


router = APIRouter(tags=["forecasts"])
REFORECASTS = _Reforecasts(reforecasts.KIND, "/reforecasts", Reforecast, ListedReforecast, _WithUse)


@router.post("/classifications/{id}/reforecasts", status_code=202, response_model=Reforecast)
async def create_reforecast(post: Post, id: PathId, body: ReforecastRequest) -> Response:
    """Keep ten years or more of a system's runs. Their mean error by lead is removed from its later ones."""

    def plan(connection: Connection) -> Plan:
        draft = dependant(connection, id, REFORECASTS.kind, body, body.uploads)
        systems.admit(connection, id, body.system)
        return Plan(queues.for_sources(connection, post.store.settings, body), draft)

    return await post.submit(REFORECASTS, body, plan)


REFORECASTS.add_routes(router)
REFORECASTS.add_list_by_classification(router)
