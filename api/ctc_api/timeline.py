"""A classification's calendar: each day's analysis, else its preferred forecast, else why it has no type."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.classification import Selection, TypeInfo
from ctc_engine.specs.day import Reason
from ctc_engine.specs.forecast import ties, zoned
from ctc_engine.text.exports import Day, untyped, with_names
from ctc_store.errors import NotFound
from ctc_store.records import editions
from ctc_store.records.days import catalogues
from ctc_store.records.desk import systems
from ctc_store.records.desk.forecasts import InForce

MAX_DAYS = 500_000
_RUNS_AT_HAND = 64
_LEFT_OUT = ("month_not_selected", "date_not_selected", "skipped_by_every")


class Timeline:
    def __init__(
        self, connection: Connection, classification: Row[Any], as_of: float | None, system: str | None
    ) -> None:
        self._connection, self._id, self._as_of = connection, classification.id, as_of
        self._runs = InForce(connection, self._id, system, as_of)
        self._selection = Selection.model_construct(**classification.spec["selection"])
        self._trained = classification.result["trained"]
        self.calendar: str = classification.result["summary"]["calendar"]
        self._classification = classification
        self._days_of = lru_cache(_RUNS_AT_HAND)(partial(_forecast_days, self._runs))

    def at(self, as_of: float) -> "Timeline":
        """The same at another time. A run reads alike at all times, so they share those that are loaded."""
        other = Timeline(self._connection, self._classification, as_of, self._runs.system)
        other._days_of = self._days_of
        return other

    def day(self, date: str) -> Day:
        ordinal = self._ordinal(date)
        return self._days(range(ordinal, ordinal + 1), forecasts=True)[0]

    def latest(self) -> Day:
        if not self._span:
            raise NotFound("typed day in", self._id, "It was made after `as_of`. Give a later time.")
        date, today = self._span[1], editions.minute(self._now)[:10]
        # A training day cannot be withdrawn, so one that lies ahead must not hide a feed's days.
        if today < date <= self._trained["end"] and catalogues.has_published(
            self._connection, self._id, self._as_of
        ):
            date = (catalogues.typed_span(self._connection, self._id, self._as_of, today) or self._span)[1]
        return self.day(date) | {"age_days": self._age(date)}

    def revisions(self, date: str) -> list[Day]:
        self._ordinal(date)
        return self._named(catalogues.get_revisions(self._connection, self._id, date, self._as_of))

    def between(self, start: str | None, end: str | None, *, forecasts: bool) -> range:
        """The ordinals of a range's days."""
        if start and end and start > end:
            raise InputError("invalid_range", "`start` is after `end`. Swap them.")
        if self._span:
            start = start or self._span[0]
            end = end or max(self._span[1], (self._runs.last_day() if forecasts else None) or "")
        if not (start and end):
            return range(0)
        ordinals = range(self._around(start)[1], self._around(end)[0] + 1)
        if len(ordinals) > MAX_DAYS:
            raise InputError("invalid_range", f"A range may hold {MAX_DAYS:,} days. Narrow it.")
        return ordinals

    def count_runs(self, ordinals: range) -> int:
        """The most that `batches` may load."""
        return min(len(ordinals), self._runs.count(*self._ends(ordinals))) if ordinals else 0

    def batches(self, ordinals: range, *, forecasts: bool) -> Iterator[list[Day]]:
        """Every day of the range, but for untyped ones that the selection leaves out."""
        for first in range(0, len(ordinals), catalogues.BATCH_DAYS):
            days = self._days(ordinals[first : first + catalogues.BATCH_DAYS], forecasts=forecasts)
            yield [day for day in days if day["reason"] not in _LEFT_OUT]

    def every_day(self, start: str, end: str) -> list[Day]:
        """What `day` gives for each day of a range."""
        ordinals = range(self._around(start)[1], self._around(end)[0] + 1)
        return self._days(ordinals, forecasts=True)

    def _named(self, days: list[Day]) -> list[Day]:
        return with_names(days, self._types)

    @cached_property
    def _types(self) -> list[TypeInfo]:
        return catalogues.get_types(self._connection, self._id)

    def _days(self, ordinals: range, *, forecasts: bool) -> list[Day]:
        found = catalogues.get_days(self._connection, self._id, *self._ends(ordinals), self._as_of)
        every = list(found if len(found) == len(ordinals) else self._dates(ordinals))
        if forecasts:
            found |= self._forecasts([date for date in every if not (date in found and found[date]["type"])])
        numbered = zip(every, ordinals, strict=True)
        return self._named([found.get(date) or self._untyped(date, ordinal) for date, ordinal in numbered])

    def _dates(self, ordinals: range) -> Iterator[str]:
        return map(
            dates.iso, dates.from_ordinals(np.arange(ordinals.start, ordinals.stop), self.calendar).tolist()
        )

    def _ends(self, ordinals: range) -> tuple[str, str]:
        """One at a time, as a conversion costs by the months that it spans."""
        return next(self._dates(ordinals[:1])), next(self._dates(ordinals[-1:]))

    def _forecasts(self, lacking: list[str]) -> dict[str, Day]:
        """Each system offers its newest run that has the day. Only the runs that are chosen are loaded."""
        offers: dict[str, list[Row[Any]]] = {date: [] for date in lacking}
        for span in self._runs.spans(lacking[0], lacking[-1]) if lacking else ():
            for date in lacking[bisect_left(lacking, span.first_day) : bisect_right(lacking, span.last_day)]:
                offers[date].append(span)

        def forecast(date: str) -> Day | None:
            spans = offers[date]
            while spans:
                newest = {span.system: span for span in reversed(spans)}
                chosen = systems.choose(newest.values(), self._runs.order)
                if day := self._days_of(chosen).get(date):
                    return day
                spans.remove(chosen)  # It has a gap there.
            return None

        return {date: day for date in lacking if (day := forecast(date))}

    @cached_property
    def _span(self) -> tuple[str, str] | None:
        return catalogues.typed_span(self._connection, self._id, self._as_of)

    @property
    def _now(self) -> float:
        return time.time() if self._as_of is None else self._as_of

    def _age(self, date: str) -> int | None:
        if not dates.same_calendar(self.calendar, "standard"):
            return None
        return int(self._now // 86_400) + self._ordinal("1970-01-01") - self._ordinal(date)

    def _ordinal(self, date: str) -> int:
        before, after = self._around(date)
        if before != after:
            raise self._no_such(date)
        return before

    def _around(self, date: str) -> tuple[int, int]:
        """The day's ordinal twice; or those on either side, for one that lies past the end of its month."""
        if date < "0001" and self.calendar in ("standard", "julian"):
            raise self._no_such(date)
        ordinal = dates.ordinals(np.array([dates.parse(date)]), self.calendar)
        reached, own = int(dates.from_ordinals(ordinal, self.calendar)[0]), int(ordinal[0])
        return (own, own) if reached == dates.parse(date) else (own - reached % 100, own - reached % 100 + 1)

    def _no_such(self, date: str) -> InputError:
        return InputError("invalid_date", f"This catalogue's {self.calendar} calendar has no {date}.")

    @cached_property
    def _first_ordinal(self) -> int:
        return self._ordinal(self._trained["start"])

    @cached_property
    def _chosen(self) -> frozenset[str]:
        return frozenset(self._selection.dates or ())

    def _untyped(self, date: str, ordinal: int) -> Day:
        in_training = self._trained["start"] <= date <= self._trained["end"]
        if not self._selection.takes_month(int(date[5:7])):
            reason: Reason = "month_not_selected"
        elif not (self._span and self._span[0] <= date <= self._span[1]):
            reason = "outside_record"
        elif in_training and self._chosen and date not in self._chosen:
            reason = "date_not_selected"
        elif in_training and self._selection.skips(ordinal - self._first_ordinal):
            reason = "skipped_by_every"
        else:
            reason = "missing_data"
        return untyped(date, reason)


def _forecast_days(runs: InForce, span: Row[Any]) -> dict[str, Day]:
    run = runs.document(span)
    return {day["date"]: _forecast(run, day) for day in run["days"]}


def _forecast(run: dict[str, Any], day: dict[str, Any]) -> Day:
    own = {key: day[key] for key in ("type", "lead_days", "members", "probabilities", "flags")}
    source = {"status": "forecast", "system": run["system"], "start": zoned(run["start"])}
    rare = {
        "tied": ties(day["probabilities"]),
        "typed_by": run["typed_by"],
        "calibrated": day.get("calibrated"),
    }
    return untyped(day["date"], None) | source | own | {key: one for key, one in rare.items() if one}
