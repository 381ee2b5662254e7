"""The pages of what is posted to a classification: new days, and a forecast."""

from dataclasses import dataclass
from itertools import chain, islice

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, Visit
from ctc_api.parameters import PathId, TheReader
from ctc_api.schemas.desk.assignments import Assignment
from ctc_api.schemas.desk.forecasts import ListedForecast
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk import forecasts

router = APIRouter(route_class=PageRoute)
_LISTED_DAYS = 31


@dataclass(frozen=True)
class _Page(Question):
    visit: Visit
    kind: str
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(weights.of_days(connection, self.id) + weights.of_runs(connection, self.id))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.kind, self.id)
        resource = ListedForecast.of(row) if self.kind == "forecast" else Assignment.of(row, days=None)
        if row.status != "successful":
            return unfinished.page(self.visit, connection, resource, self.kind)
        days = chain.from_iterable(catalogues.assigned_days(connection, row.id))
        return self.visit.render(
            f"posted/{self.kind}.html",
            resource=resource,
            owner=resources.get(connection, "classification", resource.classification),
            types={one.type: one for one in catalogues.get_types(connection, resource.classification)},
            days=list(islice(days, _LISTED_DAYS)),
            more=next(days, None) is not None,
            runs=forecasts.brought_by(connection, row.id),
        )


@router.get("/assignments/{id}")
async def assignment_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), "assignment", id))


@router.get("/forecasts/{id}")
async def forecast_page(request: Request, reader: TheReader, id: PathId) -> Response:
    return await reader.respond(_Page(Visit.of(request), "forecast", id))
