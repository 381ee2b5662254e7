"""A classification's edition: a number that rises with each change to what it answers."""

import time
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from ctc_store.db.tables import Now, resources, updates
from ctc_store.errors import NotFound


class Edition(NamedTuple):
    classification: str
    number: int


def advance(connection: Connection, classification: str) -> int:
    """Begin a change. The row stays locked until the commit, so a classification's changes take turns."""
    number = connection.scalar(
        update(resources)
        .where(resources.c.id == classification)
        .values(edition=resources.c.edition + 1)
        .returning(resources.c.edition)
    )
    if number is None:
        raise NotFound("classification", classification)
    # `as_of` tells changes apart by their times, so no two may share a millisecond.
    newest = select(updates.c.arrived_at).where(updates.c.classification == classification)
    last = connection.scalar(newest.order_by(updates.c.number.desc()).limit(1))
    while arrival(connection) == last:
        time.sleep(0.0005)
    return number


def arrival(connection: Connection) -> float:
    """Now, to the millisecond, so that a time which was written as text gives the same number again."""
    return round(connection.execute(select(Now())).scalar_one(), 3)


def minute(seconds: float) -> str:
    """In the form of a run's start, so that the two compare. A date compares as its own first moment."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M")
