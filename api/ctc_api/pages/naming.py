"""The aliases that classifications go by."""

from collections.abc import Sequence

from sqlalchemy import Connection

from ctc_store.records import aliases


def aliases_of(connection: Connection, ids: Sequence[str]) -> dict[str, list[str]]:
    every = aliases.every()
    columns = every.selected_columns
    rows = connection.execute(every.where(columns.classification.in_(ids)).order_by(columns.id)).all()
    return {id: [row.name for row in rows if row.classification == id] for id in ids}
