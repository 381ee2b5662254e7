"""The life cycles of a classification's regimes."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.downloads import attachment
from ctc_api.parameters import AsOf, PathId, ThePeriod, TheReader
from ctc_api.schemas.desk.catalogues import LifeCycles
from ctc_api.timeline import Timeline
from ctc_engine.classification import regime_series
from ctc_engine.specs.base import Period
from ctc_engine.text.exports import life_cycles_as_csv
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues

router = APIRouter(tags=["catalogues"])
Format = Literal["json", "csv"]


@dataclass(frozen=True)
class LifeCyclesQuestion(Question):
    id: str
    period: Period
    as_of: float | None
    format: Format = "json"

    def estimate(self, connection: Connection) -> Estimate:
        row = resources.get_finished(connection, "classification", self.id)
        regime_series.regimes_of(row.spec)
        return Estimate(weights.of_days(connection, self.id), row.edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        found = self.find(connection)
        if self.format == "csv":
            rows = map(dict, found.life_cycles)
            return attachment(f"{self.id}_life_cycles.csv", [life_cycles_as_csv(rows)])
        return as_json(found)

    def find(self, connection: Connection) -> LifeCycles:
        row = resources.get_finished(connection, "classification", self.id)
        timeline, types = (
            Timeline(connection, row, self.as_of, None),
            catalogues.get_types(connection, self.id),
        )
        # All the days, since a life cycle has no greatest length.
        batches = timeline.batches(timeline.between(None, None, forecasts=False), forecasts=False)
        days = regime_series.catalogue_of(chain.from_iterable(batches), timeline.calendar)
        cycles = regime_series.listed(days, types, regime_series.regimes_of(row.spec), self.period)
        return LifeCycles(classification=self.id, calendar=timeline.calendar, life_cycles=cycles)


@router.get(
    "/classifications/{id}/life_cycles",
    response_model=LifeCycles,
)
async def get_life_cycles(
    reader: TheReader,
    id: PathId,
    period: ThePeriod,
    as_of: AsOf = None,
    format: Format = "json",
) -> Response:
    """Those that reach into the period, by onset, over training and published days. It needs `regimes`."""
    return await reader.respond(LifeCyclesQuestion(id, period, as_of, format))
