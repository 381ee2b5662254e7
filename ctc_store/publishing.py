"""Which of an assignment's days enter its classification's catalogue."""

from collections import Counter
from datetime import UTC, datetime
from math import isclose

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from ctc_engine.exports import Day
from ctc_store import catalogues, editions

_RANKS = {None: 0, "provisional": 1, "final": 2}


class Published(BaseModel):
    added: int = Field(0, description="Days that were new to the catalogue.")
    replaced: int = Field(0, description="Days that have a new revision.")
    kept: int = Field(0, description="Days that the catalogue already had, as good or better.")
    arrived_at: datetime = Field(description="The first `as_of` that shows them.")


def publish(connection: Connection, classification: str, assignment: str, posted_at: float) -> Published:
    offered = catalogues.get_days(connection, assignment)
    revision = editions.advance(connection, classification)
    span = min(offered), max(offered)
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
    return Published(arrived_at=datetime.fromtimestamp(arrived_at, UTC), **Counter(outcomes.values()))


def _replaces(new: Day, new_posted: float, old: Day, old_posted: float | None) -> bool:
    if old_posted is None:  # A training day.
        return False
    if new["status"] != old["status"]:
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
