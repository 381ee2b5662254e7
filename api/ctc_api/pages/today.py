"""The day that a classification's page leads with."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ctc_api.schemas.desk.runs import is_real
from ctc_api.timeline import Timeline
from ctc_engine.specs.classification import TypeInfo
from ctc_store.records import editions
from ctc_store.records.days import catalogues
from ctc_store.records.days.catalogues import Day


class Chance(NamedTuple):
    type: TypeInfo
    share: float
    leads: bool
    """Whether it is the likeliest, or shows the same percentage."""


class Present(NamedTuple):
    now: str
    """To the minute, in UTC."""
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
    def title(self) -> str:
        return self.title_of(self.day)

    def title_of(self, day: Day) -> str:
        return " or ".join(info.title for info in self.types_of(day))

    def types_of(self, day: Day) -> list[TypeInfo]:
        """An analysed day's type, or a forecast day's likeliest."""
        if day["status"] != "forecast":
            return [self.types[day["type"]]]
        return [chance.type for chance in self.chances(day["probabilities"]) if chance.leads]

    def chances(self, probabilities: Mapping[str, float]) -> list[Chance]:
        """The types that any member has, the likeliest first."""
        most = f"{max(probabilities.values()):.0%}"
        return [
            Chance(self.types[int(number)], share, f"{share:.0%}" == most)
            for number, share in sorted(probabilities.items(), key=lambda one: (-one[1], int(one[0])))
            if share
        ]


def now() -> str:
    return editions.minute(time.time())


def today_in(classification: Row[Any]) -> str | None:
    return now()[:10] if is_real(classification) else None


def present(connection: Connection, classification: Row[Any]) -> Present:
    timeline, today = Timeline(connection, classification, None, None), today_in(classification)
    types = {info.type: info for info in catalogues.get_types(connection, classification.id)}
    return Present(now(), timeline.day(today) if today else None, timeline.latest(), types)
