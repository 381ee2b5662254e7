"""Trends in the types' frequency and persistence, and their transitions against chance."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.downloads import attachment, csv_table, table_query
from ctc_api.parameters import AsOf, PathId, ThePeriod, TheReader
from ctc_api.schemas.projections import CatalogueTrends
from ctc_api.trends import trends_of
from ctc_engine.specs.base import Period
from ctc_engine.text.climate.trends import TABLES
from ctc_engine.text.exports import table_as_csv
from ctc_store.files.volume import Volume
from ctc_store.records import resources

router = APIRouter(tags=["trends"])


@dataclass(frozen=True)
class _Trends(Question):
    id: str
    period: Period
    as_of: float | None
    table: str | None

    def estimate(self, connection: Connection) -> Estimate:
        row = resources.get_finished(connection, "classification", self.id)
        return Estimate(weights.of_days(connection, self.id), row.edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        found = trends_of(connection, self.id, self.period, self.as_of)
        if self.table:
            return attachment(
                f"{self.id}_trends_{self.table}.csv", [table_as_csv(TABLES[self.table].rows(found))]
            )
        return as_json(CatalogueTrends(classification=self.id, **dict(found)))


@router.get("/classifications/{id}/trends", response_model=CatalogueTrends)
async def get_trends(
    reader: TheReader,
    id: PathId,
    period: ThePeriod,
    as_of: AsOf = None,
    format: Literal["json", "csv"] = "json",
    table: Annotated[str | None, table_query(TABLES)] = None,
) -> Response:
    """Of the training days and the published ones, in complete seasons. Forecasts do not count."""
    return await reader.respond(_Trends(id, period, as_of, csv_table(format, table, TABLES)))
