"""The forecast runs in force, and any one of them."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.forecast import days_of, systems_of
from ctc_api.pages.desk.section import OfSystem, Section, Shown
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.desk.runs import Start, SystemName
from ctc_api.schemas.text import RUN_CURSOR_PATTERN
from ctc_engine.specs.base import Date
from ctc_engine.specs.forecast import to_the_minute
from ctc_store.files.volume import Volume
from ctc_store.records.desk.forecasts import InForce

router = APIRouter(route_class=PageRoute)
_ROWS = 30


class _Choices(OfSystem):
    valid: Date | None = None
    cursor: Annotated[str, Field(pattern=RUN_CURSOR_PATTERN)] | None = None


class _Runs(Section):
    template = "desk/runs.html"

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        yield "systems", systems_of(connection, row, None)
        asked = self.chosen(_Choices)
        after = asked.cursor.partition("_")[::2] if asked.cursor else None
        found = InForce(connection, row.id, asked.system).listed(None, None, asked.valid, after, _ROWS + 1)
        yield "runs", found[:_ROWS]
        yield "has_older", len(found) > _ROWS


class _Run(Section):
    template = "desk/run.html"

    def weigh(self, connection: Connection, id: str) -> int:
        return 10 * weights.RUN  # Later runs may have taken over its days.

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        asked = dict(self.query)
        runs = InForce(connection, row.id, asked["system"])
        yield "run", (run := runs.starting(asked["system"], to_the_minute(asked["start"])))
        yield "days", days_of(connection, row, run)
        yield "newest", runs.newest_of_each()[0]
        yield "earlier", runs.listed(after=(run.start, run.system), limit=1)


@router.get("/classifications/{reference}/runs")
async def runs_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Runs.of(request, reference))


@router.get("/classifications/{reference}/runs/{system}/{start}")
async def run_page(
    request: Request, reader: TheReader, reference: PathId, system: SystemName, start: Start
) -> Response:
    return await reader.respond(_Run.of(request, reference, system=system, start=start))
