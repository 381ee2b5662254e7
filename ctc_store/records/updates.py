"""The log of a classification's changes.

Each is numbered under the lock that `editions.advance` took, so the numbers follow the order of the commits.
A sequence of the database would not: a reader could see 8 before 7 was committed, and never come back for it.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, Row, select

from ctc_store.db.database import insert_many
from ctc_store.db.tables import updates
from ctc_store.records import editions

Kind = Literal["fit", "day", "run", "withdrawal", "name", "systems", "alias"]


class Change(NamedTuple):
    kind: Kind
    facts: dict[str, Any]
    days: tuple[str, str] | tuple[None, None] = None, None
    """The first and the last day of the timeline that it may touch, if not all."""


def record(connection: Connection, classification: str, changes: Iterable[Change]) -> None:
    """Call it once they are written. Their time never falls, so as `as_of` it shows them and all before."""
    number, at = last(connection, classification)
    at = max(at, editions.arrival(connection))
    rows = [
        (classification, own, at, kind, *days, to_json(facts).decode())
        for own, (kind, facts, days) in enumerate(changes, number + 1)
    ]
    insert_many(connection, updates, rows)


def last(connection: Connection, classification: str) -> tuple[int, float]:
    """The newest one's number and time."""
    own = select(updates.c.number, updates.c.arrived_at).where(updates.c.classification == classification)
    row = connection.execute(own.order_by(updates.c.number.desc()).limit(1)).first()
    return (row.number, row.arrived_at) if row else (0, 0)


def between(connection: Connection, classification: str, after: int, until: int) -> Sequence[Row[Any]]:
    own = updates.c.classification == classification, updates.c.number.between(after + 1, until)
    return connection.execute(select(updates).where(*own).order_by(updates.c.number)).all()
