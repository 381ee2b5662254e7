"""The day that a classification's page leads with."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ctc_api.timeline import Timeline
from ctc_engine.specs.classification import TypeInfo
from ctc_store.records.days import catalogues
from ctc_store.records.days.catalogues import Day


class Present(NamedTuple):
    today: Day | None
    """None in a model's calendar, which has no today."""
    latest: Day
    types: dict[int, TypeInfo]

    @property
    def is_known(self) -> bool:
        return self.today is not None and self.today["type"] is not None

    @property
    def day(self) -> Day:
        return self.today if self.today and self.is_known else self.latest

    @property
    def type(self) -> TypeInfo:
        return self.types[self.day["type"]]


def present(connection: Connection, classification: Row[Any]) -> Present:
    timeline = Timeline(connection, classification, None, None)
    latest = timeline.latest()
    today = None if latest["age_days"] is None else timeline.day(datetime.now(UTC).date().isoformat())
    types = {info.type: info for info in catalogues.get_types(connection, classification.id)}
    return Present(today, latest, types)
