"""The pages of what is posted to a classification: new days, and a forecast."""

from itertools import chain, islice
from typing import Any

from fastapi import APIRouter
from sqlalchemy import Connection, Row, select

from ctc_api.pages.rendering import PageRoute
from ctc_api.pages.resource import ResourcePage, owner_of
from ctc_api.routers.desk.assignments import ASSIGNMENTS
from ctc_api.routers.desk.forecasts import FORECASTS
from ctc_api.schemas.desk.assignments import ListedAssignment
from ctc_api.schemas.desk.forecasts import ListedForecast
from ctc_store.db import tables
from ctc_store.files.volume import Volume
from ctc_store.records.days import catalogues
from ctc_store.records.desk import forecasts

router = APIRouter(route_class=PageRoute)
_LISTED_DAYS = 31


class _Assignment(ResourcePage):
    collection, model, template = ASSIGNMENTS, ListedAssignment, "posted/assignment.html"

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        owner = owner_of(connection, row)
        days = chain.from_iterable(catalogues.assigned_days(connection, row.id))
        return {
            "owner": owner,
            "notes": (row.result.get("summary") or {}).get("notes"),
            "types": {one.type: one for one in catalogues.get_types(connection, owner.id)},
            "days": list(islice(days, _LISTED_DAYS)),
            "more": next(days, None) is not None,
        }


class _Forecast(ResourcePage):
    collection, model, template = FORECASTS, ListedForecast, "posted/forecast.html"

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> dict[str, Any]:
        runs = tables.runs.c
        withdrawn = select(runs.start).where(
            runs.forecast == row.id, runs.typed_by.is_(None), runs.withdrawn_at.is_not(None)
        )
        return {
            "owner": owner_of(connection, row),
            "runs": forecasts.brought_by(connection, row.id),
            "withdrawn": set(connection.scalars(withdrawn)),
        }


_Assignment.add_route(router)
_Forecast.add_route(router)
