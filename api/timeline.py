"""A classification's stored days laid on its calendar, with a reason for each day that has no type."""

from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from ctc_engine import dates
from ctc_engine.errors import InputError
from ctc_store import catalogues
from ctc_store.catalogues import DAY_KEYS, Day

MAX_DAYS = 500_000
_LEFT_OUT = ("month_not_selected", "skipped_by_every")


class Timeline:
    def __init__(self, connection: Connection, classification: Row[Any]) -> None:
        self._connection = connection
        self._selection = classification.spec["selection"]
        self._trained = classification.result["trained"]
        self.id: str = classification.id
        self.calendar: str = classification.result["summary"]["calendar"]

    def day(self, date: str) -> Day:
        if stored := catalogues.get_days(self._connection, self.id, date, date):
            return stored[date]
        return self._untyped(date, self._ordinal(date))

    def latest(self) -> Day:
        return self.day(catalogues.typed_span(self._connection, self.id)[1])

    def days(self, start: str | None, end: str | None) -> list[Day]:
        """Every day of the range, but for untyped ones that the selection leaves out."""
        if start and end and start > end:
            raise InputError("invalid_range", "`start` is after `end`. Swap them.")
        first, last = catalogues.typed_span(self._connection, self.id)
        start, end = start or first, end or last
        ordinals = np.arange(self._ordinal(start), self._ordinal(end) + 1)
        if len(ordinals) > MAX_DAYS:
            raise InputError(
                "invalid_range", f"A range may hold {MAX_DAYS:,} days. Narrow `start` and `end`."
            )
        stored = catalogues.get_days(self._connection, self.id, start, end)
        if len(stored) == len(ordinals):
            return list(stored.values())
        every_date = map(dates.iso, dates.from_ordinals(ordinals, self.calendar).tolist())
        numbered = zip(every_date, ordinals.tolist(), strict=True)
        every_day = (stored.get(date) or self._untyped(date, ordinal) for date, ordinal in numbered)
        return [day for day in every_day if day["reason"] not in _LEFT_OUT]

    def _ordinal(self, date: str) -> int:
        number = dates.parse(date)
        if date >= "0001" or self.calendar not in ("standard", "julian"):  # These have no year 0.
            ordinal = dates.ordinals(np.array([number]), self.calendar)
            if dates.from_ordinals(ordinal, self.calendar)[0] == number:
                return int(ordinal[0])
        raise InputError(
            "invalid_date", f"{date} does not exist in this catalogue's {self.calendar} calendar."
        )

    @cached_property
    def _first_ordinal(self) -> int:
        return self._ordinal(self._trained["start"])

    def _untyped(self, date: str, ordinal: int) -> Day:
        months = self._selection["months"]
        if months and int(date[5:7]) not in months:
            reason = "month_not_selected"
        elif not self._trained["start"] <= date <= self._trained["end"]:
            reason = "outside_record"
        elif (ordinal - self._first_ordinal) % self._selection["every"]:
            reason = "skipped_by_every"
        else:
            reason = "missing_data"
        return dict.fromkeys(DAY_KEYS) | {"date": date, "flags": [], "reason": reason}
