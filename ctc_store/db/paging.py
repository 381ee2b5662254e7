"""Lists, newest first. A cursor marks a place in that order, so it outlives the row that it came from."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, tuple_

CURSOR_PATTERN = r"^[0-9]{1,12}\.[0-9]{1,20}-[A-Za-z0-9_.-]{1,64}$"


def newest(query: Select[Any], cursor: str | None, limit: int) -> Select[Any]:
    created_at, id = query.selected_columns.created_at, query.selected_columns.id
    if cursor:
        time, last = cursor.split("-", 1)
        query = query.where(tuple_(created_at, id) < (float(time), last))
    return query.order_by(created_at.desc(), id.desc()).limit(limit)


def page(
    connection: Connection, query: Select[Any], cursor: str | None, limit: int
) -> tuple[Sequence[Row[Any]], str | None]:
    """Some rows, and the cursor of the next page if there is one."""
    rows = connection.execute(newest(query, cursor, limit + 1)).all()
    if len(rows) <= limit:
        return rows, None
    return rows[:limit], f"{rows[limit - 1].created_at!r}-{rows[limit - 1].id}"
