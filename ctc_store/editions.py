"""A classification's edition: a number that rises with each change to what it answers."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from ctc_store import aliases
from ctc_store.tables import Now, resources

_CURRENT = select(resources.c.id, resources.c.edition).where(
    resources.c.id == aliases.target(bindparam("reference")), resources.c.kind == "classification"
)


class Edition(NamedTuple):
    classification: str
    number: int


def current(connection: Connection, reference: str) -> Edition | None:
    """`reference` is an id or an alias."""
    row = connection.execute(_CURRENT, {"reference": reference}).first()
    return Edition(*row) if row else None


def advance(connection: Connection, classification: str) -> int:
    """Begin a change. The row stays locked until the commit, so a classification's changes take turns."""
    return connection.execute(
        update(resources)
        .where(resources.c.id == classification)
        .values(edition=resources.c.edition + 1)
        .returning(resources.c.edition)
    ).scalar_one()


def arrival(connection: Connection) -> float:
    """Now, to the millisecond, so that a time which was written as text gives the same number again."""
    return round(connection.execute(select(Now())).scalar_one(), 3)
