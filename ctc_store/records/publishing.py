"""Which of an assignment's days enter its classification's catalogue, and their withdrawal."""

from collections import Counter
from datetime import UTC, datetime
from math import isclose

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from ctc_engine.errors import InputError
from ctc_engine.text.exports import Day, untyped
from ctc_store.errors import Conflict, NotFound
from ctc_store.records import catalogues, editions

_WITHDRAWN = "withdrawn"
_RANKS = {None: 0, "provisional": 1, "final": 2}


class Published(BaseModel):
    added: int = Field(0, description="Days that were new to the catalogue.")
    replaced: int = Field(0, description="Days that have a new revision.")
    kept: int = Field(0, description="Days that the catalogue already had, as good or better.")
    refused: int | None = Field(None, description="Those of the kept that differ from the day that was sent.")
    arrived_at: datetime = Field(description="The first `as_of` that shows them.")


def publish(connection: Connection, classification: str, assignment: str, posted_at: float) -> Published:
    offered = catalogues.get_days(connection, assignment)
    revision = editions.advance(connection, classification)
    span = min(offered), max(offered)
    if span[1] > (now := editions.minute(editions.arrival(connection))):
        raise InputError(
            "in_the_future",
            f"{span[1]} lies in the future, so it has no analysis: today is {now[:10]} in UTC. Check the "
            "dates. Post a forecast as one, and a climate model's days without `publish`.",
        )
    held = catalogues.get_days(connection, classification, *span)
    posted = catalogues.posted_times(connection, classification, *span)

    def outcome(date: str) -> str:
        if date not in held:
            return "added"
        return "replaced" if _replaces(offered[date], posted_at, held[date], posted[date]) else "kept"

    outcomes = {date: outcome(date) for date in offered}
    rows = (catalogues.as_row(day) for date, day in offered.items() if outcomes[date] != "kept")
    arrived_at = catalogues.add_days(connection, classification, rows, revision, posted_at)
    # Otherwise an earlier request whose job is still running could replace them.
    repeated = [date for date, day in offered.items() if date in held and _same(day, held[date])]
    catalogues.confirm(connection, classification, repeated, posted_at)
    counts = Counter(outcomes.values())
    refused = counts["kept"] - len(repeated)
    return Published(arrived_at=datetime.fromtimestamp(arrived_at, UTC), refused=refused, **counts)


def withdraw(connection: Connection, classification: str, date: str) -> None:
    """Add a revision that has no type. Withdrawing again adds none."""
    revision = editions.advance(connection, classification)
    held = catalogues.get_days(connection, classification, date, date).get(date)
    if held is None:
        raise NotFound("published day", date, "A day that a forecast gives goes with its run.")
    if catalogues.posted_times(connection, classification, date, date)[date] is None:
        raise Conflict(
            "training_day", f"{date} is a training day, which never changes. Fit again without it."
        )
    if held["reason"] != _WITHDRAWN:
        blank = untyped(date, _WITHDRAWN)
        now = editions.arrival(connection)
        catalogues.add_days(connection, classification, [catalogues.as_row(blank)], revision, now)


def _replaces(new: Day, new_posted: float, old: Day, old_posted: float | None) -> bool:
    if old_posted is None:  # A training day.
        return False
    if new["status"] != old["status"] and old["reason"] != _WITHDRAWN:
        return _RANKS[new["status"]] > _RANKS[old["status"]]
    # By the order of the requests, as jobs may finish in any order.
    return new_posted >= old_posted and not _same(new, old)


def _same(new: object, old: object) -> bool:
    """A day's figures may differ in their last rounded digit with the batch that it came in."""
    if isinstance(new, dict) and isinstance(old, dict):
        return new.keys() == old.keys() and all(_same(new[key], old[key]) for key in new)
    if isinstance(new, float) and isinstance(old, float):
        return isclose(new, old, abs_tol=0.0011)
    return new == old
