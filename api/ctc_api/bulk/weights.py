"""What an answer will cost, from queries that load none of it. The unit is the cost of one listed day."""

from typing import Any

from sqlalchemy import JSON, Connection, Select, Text, cast, func, select

from ctc_store.db import tables

LIGHT = 1500
"""Up to this, a few milliseconds, it is made in the API's own process."""
LONG = 50_000
"""Above this, it leaves a reading process to shorter answers."""
RUN = 100
"""One forecast run."""
_ROW = 5
_BYTES_OF_A_DAY = 150


def of_rows(connection: Connection, query: Select[Any]) -> int:
    """By their number, and the length of their JSON."""
    rows = query.subquery()
    lengths = (func.sum(func.length(cast(one, Text))) for one in rows.c if isinstance(one.type, JSON))
    count, *sizes = connection.execute(select(func.count(), *lengths).select_from(rows)).one()
    return _ROW * count + sum(filter(None, sizes)) // _BYTES_OF_A_DAY


def of_resource(connection: Connection, id: str) -> int:
    return of_rows(connection, select(tables.resources).where(tables.resources.c.id == id))


def of_days(connection: Connection, id: str) -> int:
    """Those of a classification or an assignment."""
    return connection.execute(select(func.count()).where(tables.days.c.classification == id)).scalar_one()


def of_runs(connection: Connection, id: str) -> int:
    """Those of a classification or a forecast."""
    own = (tables.runs.c.classification == id) | (tables.runs.c.forecast == id)
    return RUN * connection.execute(select(func.count()).where(own)).scalar_one()


def of_evaluation(connection: Connection, id: str) -> int:
    return of_rows(connection, select(tables.findings).where(tables.findings.c.evaluation == id))
