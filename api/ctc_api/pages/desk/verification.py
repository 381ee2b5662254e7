"""A forecast system's skill by lead."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.pages.desk.forecast import systems_of
from ctc_api.pages.desk.section import OfSystem, Section, Shown, SystemName
from ctc_api.pages.rendering import PageRoute
from ctc_api.parameters import PathId, TheReader
from ctc_api.routers.desk.verification import VerificationQuestion
from ctc_engine.specs.base import Period
from ctc_engine.specs.verification import VerificationSpec
from ctc_store.files.volume import Volume

router = APIRouter(route_class=PageRoute)


class _Choices(OfSystem):
    against: SystemName | None = None


class _Verification(Section):
    template = "desk/verification.html"

    def weigh(self, connection: Connection, id: str) -> int:
        runs = weights.of_runs(connection, id)
        return runs and runs + weights.of_days(connection, id)

    def show(self, connection: Connection, volume: Volume, row: Row[Any]) -> Shown:
        asked = self.chosen(_Choices)
        yield "systems", (systems := systems_of(connection, row, asked.system))
        if systems.shown:
            period = self.chosen(Period)
            spec = self.chosen(VerificationSpec, period=None if period == Period() else period)
            question = VerificationQuestion(row.id, systems.shown.system, asked.against, None, spec)
            yield "skill", question.find(connection)


@router.get("/classifications/{reference}/verification")
async def verification_page(request: Request, reader: TheReader, reference: PathId) -> Response:
    return await reader.respond(_Verification.of(request, reference))
