"""Names for classifications, which move only on request."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, insert, select, update

from ctc_store.db.tables import Now, aliases
from ctc_store.errors import NotFound
from ctc_store.records import resources


def every() -> Select[Any]:
    return select(aliases, aliases.c.id.label("name"))


def target(reference: ColumnElement[str] | str) -> ColumnElement[str]:
    """The id behind an alias. Anything else stands for itself."""
    named = select(aliases.c.classification).where(aliases.c.id == reference)
    return func.coalesce(named.scalar_subquery(), reference)


def resolve(connection: Connection, reference: str) -> str:
    return connection.execute(select(target(reference))).scalar_one()


def get(connection: Connection, name: str) -> Row[Any]:
    alias = connection.execute(every().where(aliases.c.id == name)).first()
    if alias is None:
        raise NotFound("alias", name, "`/aliases` lists them.")
    return alias


def put(connection: Connection, name: str, reference: str) -> Row[Any]:
    """Only a finished classification will do, so that a move never leaves readers without answers."""
    id = resources.get_input(connection, "classification", resolve(connection, reference)).id
    resources.get_finished(connection, "classification", id)
    moved = update(aliases).where(aliases.c.id == name).values(classification=id, updated_at=Now())
    if not connection.execute(moved).rowcount:
        connection.execute(insert(aliases), {"id": name, "classification": id})
    return get(connection, name)


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(aliases).where(aliases.c.id == get(connection, name).id))
