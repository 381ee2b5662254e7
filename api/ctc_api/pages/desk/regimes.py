"""Regime indices: the latest, their course, their life cycles and the plume."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.forecast import systems_of
from ctc_api.pages.desk.section import OfSystem, Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.desk.life_cycles import LifeCyclesQuestion
from ctc_engine.classification import regime_series
from ctc_engine.specs.base import Period
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues

router = APIRouter(route_class=PageRoute)


class _Regimes(Section):
    template = "desk/regimes.html"

    def weigh(self, connection: Connection, id: str) -> int:
        has_regimes = regime_series.indexed(resources.get(connection, "classification", id).spec)
        return weights.of_days(connection, id) if has_regimes else 0

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        if not (
            regime_series.indexed(row.spec) and (span := catalogues.typed_span(connection, row.id, None))
        ):
            return
        yield "systems", systems_of(connection, row, self.chosen(OfSystem).system)
        start, end = regime_series.plotted(self.chosen(Period), *span, row.result["summary"]["calendar"])
        yield "period", (period := Period(start=start, end=end))
        yield "life_cycles", LifeCyclesQuestion(row.id, period, None).find(connection).life_cycles


@router.get("/classifications/{reference}/regimes")
async def regimes_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Regimes.of(request, reference))
