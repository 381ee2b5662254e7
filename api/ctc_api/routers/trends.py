"""Trends in the types' frequency and persistence, and their transitions against chance."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Depends, Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.downloads import attachment, csv_table, table_query
from ctc_api.parameters import AsOf, PathId, ThePeriod, TheReader
from ctc_api.schemas.projections import CatalogueTrends
from ctc_engine.climate.trends import Record, trends
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Period
from ctc_engine.specs.trends import Trends
from ctc_engine.text.climate.trends import TABLES
from ctc_engine.text.exports import table_as_csv
from ctc_store.files.volume import Volume
from ctc_store.records import resources
from ctc_store.records.days import catalogues

router = APIRouter(tags=["trends"])


@dataclass(frozen=True)
class TrendsQuestion(Question):
    id: str
    period: Period
    as_of: float | None
    table: str | None = None

    def estimate(self, connection: Connection) -> Estimate:
        row = resources.get_finished(connection, "classification", self.id)
        return Estimate(weights.of_days(connection, self.id), row.edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        found = self.find(connection)
        if self.table:
            return attachment(
                f"{self.id}_trends_{self.table}.csv", [table_as_csv(TABLES[self.table].rows(found))]
            )
        return as_json(CatalogueTrends(classification=self.id, **dict(found)))

    def find(self, connection: Connection) -> Trends:
        row = resources.get_finished(connection, "classification", self.id)
        if not (typed := catalogues.types_in_force(connection, self.id, self.as_of)):
            raise InputError("empty_selection", f"{self.id} had no days yet at that `as_of`.")
        days, types, trained = zip(*typed, strict=True)
        calendar = row.result["summary"]["calendar"]
        record = Record(np.array(list(map(dates.parse, days))), calendar, np.array(types), np.array(trained))
        names = [one.name for one in catalogues.get_types(connection, self.id)]
        return trends(record, resources.spec_of(row), names, self.period)


async def _asked(id: PathId, period: ThePeriod, as_of: AsOf = None) -> TrendsQuestion:
    return TrendsQuestion(id, period, as_of)


AskedTrends = Annotated[TrendsQuestion, Depends(_asked)]


@router.get("/classifications/{id}/trends", response_model=CatalogueTrends)
async def get_trends(
    reader: TheReader,
    asked: AskedTrends,
    format: Literal["json", "csv"] = "json",
    table: Annotated[str | None, table_query(TABLES)] = None,
) -> Response:
    """Of the training days and the published ones, in complete seasons. Forecasts do not count."""
    return await reader.respond(replace(asked, table=csv_table(format, table, TABLES)))
