"""A run summed up over windows of days."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.parameters import AsOf, OneSystem, PathId, TheReader
from ctc_api.routers.desk.verification import Format, answer_as
from ctc_api.schemas.desk.forecasts import RunOutlook
from ctc_api.schemas.text import START_PATTERN
from ctc_engine.errors import InputError
from ctc_engine.prediction.outlook import outlook
from ctc_engine.specs.forecast import to_the_minute
from ctc_engine.specs.impact import MAX_LISTED, Distributions
from ctc_engine.specs.outlook import Lasts, OutlookSpec, WindowDays
from ctc_engine.text.skill import OutlookTable
from ctc_store.files.volume import DISTRIBUTIONS, Volume
from ctc_store.payloads.forms import ID_PATTERN
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import InForce

_SERIES = 300
"""The weight of one series of an impact."""
_DEFAULT = OutlookSpec()


@dataclass(frozen=True)
class OutlookQuestion(Question):
    id: str
    system: str | None
    start: str | None
    as_of: float | None
    spec: OutlookSpec
    impact: str | None
    table: OutlookTable | None = None

    def estimate(self, connection: Connection) -> Estimate:
        edition = resources.get_finished(connection, "classification", self.id).edition
        impact = self._impact(connection)
        series = impact.result["summary"]["series"] if impact else 0
        return Estimate(2 * weights.RUN + _SERIES * series, edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        return answer_as(self.find(connection, volume), self.table)

    def find(self, connection: Connection, volume: Volume) -> RunOutlook:
        runs = InForce(connection, self.id, self.system, self.as_of)
        run = runs.starting(runs.preferred(), to_the_minute(self.start)) if self.start else runs.newest()
        impact, weather = self._impact(connection), None
        if impact:
            weather = Distributions.model_validate_json((volume.path_of(impact) / DISTRIBUTIONS).read_bytes())
        found = outlook(
            run, runs.previous(run), catalogues.get_types(connection, self.id), self.spec, weather
        )
        return RunOutlook(classification=self.id, system=run.system, **dict(found))

    def _impact(self, connection: Connection) -> Row[Any] | None:
        if not self.impact:
            return None
        row = resources.get_finished(connection, "impact", self.impact)
        if (owner := row.result["classification"]) != self.id:
            raise InputError(
                "wrong_classification",
                f"{row.id} is of the types of {owner}. Post its dataset to this classification's `/impacts`.",
            )
        if row.result["summary"]["series"] > MAX_LISTED:
            raise InputError(
                "too_many_series",
                f"{row.id} has over {MAX_LISTED:,} series. Give one of stations, boxes or a smaller region.",
            )
        return row


router = APIRouter(tags=["forecasts"])


@router.get("/classifications/{id}/outlook", response_model=RunOutlook)
async def get_outlook(
    reader: TheReader,
    id: PathId,
    system: OneSystem = None,
    window: WindowDays = _DEFAULT.window,
    lasts: Lasts = _DEFAULT.lasts,
    impact: Annotated[
        str | None, Query(pattern=ID_PATTERN, description="An impact's id, to add its expected weather.")
    ] = None,
    start: Annotated[
        str | None, Query(pattern=START_PATTERN, description="The run's start. By default, the newest.")
    ] = None,
    as_of: AsOf = None,
    format: Format = "json",
    table: Annotated[OutlookTable, Query(description="Which one the CSV holds.")] = "types",
) -> Response:
    """For each window of a run: the types' shares and chances, and their change since the run before."""
    if table == "impacts" and not impact:
        raise InputError("invalid_request", "The table of impacts needs an `impact`.")
    spec = OutlookSpec(window=window, lasts=lasts)
    return await reader.respond(
        OutlookQuestion(id, system, start, as_of, spec, impact, table if format == "csv" else None)
    )
