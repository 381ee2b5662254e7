"""The feed of a classification or an alias: its log, with what each change made of the timeline."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, Row

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.schemas.desk.updates import Update
from ctc_api.timeline import Timeline
from ctc_engine.text.exports import Day
from ctc_store.errors import Conflict
from ctc_store.files.volume import Volume
from ctc_store.records import aliases, resources, updates

NOW = "now"
_DAY_WEIGHT = 15
_GAPS = "missing_data", "outside_record"


class _Stretch(NamedTuple):
    """The part of a classification's log that belongs to the feed. An alias has one for each move."""

    classification: str
    after: int
    until: int
    move: Row[Any] | None = None

    def cursor(self, number: int) -> str:
        return f"{self.move.number if self.move else 0}.{number}.{self.classification.rpartition('_')[2]}"


class _Entry(NamedTuple):
    cursor: str
    classification: str
    kind: updates.Kind
    arrived_at: float
    facts: dict[str, Any]
    first_day: str | None = None
    last_day: str | None = None


class Feed:
    """Give it a snapshot, in which an alias's moves and the logs agree."""

    def __init__(self, connection: Connection, reference: str, since: str | None) -> None:
        self._connection = connection
        present = resources.get_finished(connection, "classification", aliases.resolve(connection, reference))
        last, _ = updates.last(connection, present.id)
        stretches = [
            _Stretch(
                move.classification,
                move.joined_after if move.number > 1 else 0,
                last if move.left_after is None else move.left_after,
                move,
            )
            for move in aliases.history(connection, reference)
        ] or [_Stretch(present.id, 0, last)]
        end = stretches[-1].cursor(last)
        self.since = end if since == NOW else since or stretches[0].cursor(0)
        self.has_news = self.since != end
        self._stretches = _onward(stretches, self.since, reference)

    def entries(self, limit: int) -> Iterator[_Entry]:
        left = None
        for stretch in self._stretches:
            id, after, until, move = stretch
            if resources.find(self._connection, "classification", id):  # One that was left may be gone.
                if left and move:
                    facts = {"previous": left, "forced": move.forced}
                    yield _Entry(stretch.cursor(after), id, "alias", move.arrived_at, facts)
                for row in updates.between(self._connection, id, after, min(until, after + limit)):
                    told = row.kind, row.arrived_at, row.facts, row.first_day, row.last_day
                    yield _Entry(stretch.cursor(row.number), id, *told)
            left = id


def _onward(stretches: list[_Stretch], since: str, reference: str) -> list[_Stretch]:
    number = int(since.split(".")[1])
    for place, stretch in enumerate(stretches):
        if stretch.cursor(number) == since and stretch.after <= number <= stretch.until:
            return [stretch._replace(after=number), *stretches[place + 1 :]]
    raise Conflict(
        "unknown_cursor",
        f"The feed of {reference} never gave this cursor. It may be another feed's, or from before the alias "
        "was deleted or the database restored. Start again without `since`.",
    )


@dataclass(frozen=True)
class News(Question):
    """A page of the feed."""

    reference: str
    since: str
    limit: int

    def estimate(self, connection: Connection) -> Estimate:
        return Estimate(self._page(connection)[1])

    def answer(self, connection: Connection, volume: Volume) -> Content:
        @lru_cache(1)
        def present(id: str) -> Timeline:
            return Timeline(connection, resources.get(connection, "classification", id), None, None)

        @lru_cache(1)
        def timeline(id: str, as_of: float) -> Timeline:
            return present(id).at(as_of)

        def item(entry: _Entry) -> dict[str, Any]:
            facts = entry._asdict() | entry.facts | {"whole": entry.kind in ("fit", "alias"), "timeline": []}
            days = _touched(timeline(entry.classification, entry.arrived_at), entry)
            # The days are not checked again, as there may be decades of them.
            return Update.model_validate(facts).model_dump(mode="json") | {"timeline": days}

        entries, _ = self._page(connection)
        page = {"items": list(map(item, entries)), "next": entries[-1].cursor if entries else self.since}
        return Content([to_json(page, inf_nan_mode="null")])

    def _page(self, connection: Connection) -> tuple[list[_Entry], int]:
        """It ends early once it is long."""
        entries, weight = [], 0
        for entry in islice(Feed(connection, self.reference, self.since).entries(self.limit), self.limit):
            entries.append(entry)
            if (weight := weight + _weight(connection, entry)) > weights.LONG:
                break
        return entries, weight


def _weight(connection: Connection, entry: _Entry) -> int:
    if not (entry.first_day and entry.last_day):
        return weights.LIGHT + weights.of_days(connection, entry.classification)
    years = int(entry.last_day[:4]) - int(entry.first_day[:4])
    return 365 * years + (_DAY_WEIGHT if "date" in entry.facts else weights.RUN)


def _touched(timeline: Timeline, entry: _Entry) -> list[Day]:
    if entry.first_day and entry.last_day:
        days = timeline.every_day(entry.first_day, entry.last_day)
    else:
        batches = timeline.batches(timeline.between(None, None, forecasts=True), forecasts=True)
        days = [day for batch in batches for day in batch]
    match entry.kind, entry.facts:
        case _, {"date": date}:
            # With the gap that it opened or closed at an end of the record.
            return [day for day in days if day["date"] == date or day["reason"] in _GAPS]
        case "name", {"type": number}:
            return [day for day in days if day["type"] == number]
        case "systems", _:
            return [day for day in days if day["status"] == "forecast"]
        case "run" | "withdrawal", _:
            return [day for day in days if day["status"] in ("forecast", None)]
    return days
