"""A classification's rows: its types, and its days as dicts with the keys that the API gives."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, exists, insert, select, update

from ctc_engine.specs.classification import TypeInfo
from ctc_store.database import insert_many
from ctc_store.errors import NotFound
from ctc_store.tables import Now, days, types

Day = dict[str, Any]
FLAG_SEPARATOR = ";"
DAY_KEYS = ("date", "type", "status", "distance", "runner_up", "outlier", "flags", "reason")


def add_types(connection: Connection, classification: str, described: Sequence[TypeInfo]) -> None:
    for info in described:
        connection.execute(insert(types), {"classification": classification, **info.model_dump()})


def get_types(connection: Connection, classification: str) -> list[TypeInfo]:
    rows = connection.execute(select(types).where(types.c.classification == classification).order_by("type"))
    return [TypeInfo.model_validate(row, from_attributes=True) for row in rows]


def rename_type(connection: Connection, classification: str, number: int, name: str) -> TypeInfo:
    row = connection.execute(
        update(types)
        .where(types.c.classification == classification, types.c.type == number)
        .values(name=name, renamed=True)
        .returning(types)
    ).first()
    if row is None:
        raise NotFound("type", str(number), "The classification's `/types` lists them.")
    return TypeInfo.model_validate(row, from_attributes=True)


def is_renamed(connection: Connection, classification: str) -> bool:
    return bool(
        connection.scalar(select(exists().where(types.c.classification == classification, types.c.renamed)))
    )


def add_days(connection: Connection, classification: str, new: Sequence[Day], revision: int = 0) -> None:
    now = connection.scalar(select(Now()))
    rows = (
        (
            classification,
            day["date"],
            revision,
            now,
            day["type"],
            day["status"],
            day["distance"],
            day["runner_up"],
            day["outlier"],
            FLAG_SEPARATOR.join(day["flags"]),
            day["reason"],
        )
        for day in new
    )
    insert_many(connection, days, rows)


def get_days(connection: Connection, classification: str, start: str, end: str) -> dict[str, Day]:
    """The revision in force of each stored day in the range, by date."""
    rows = connection.execute(
        select(*days.c[DAY_KEYS])
        .where(days.c.classification == classification, days.c.date.between(start, end))
        .order_by(days.c.date, days.c.revision)
    ).all()
    found = {row[0]: dict(zip(DAY_KEYS, row, strict=True)) for row in rows}
    for day in found.values():
        day["flags"] = day["flags"].split(FLAG_SEPARATOR) if day["flags"] else []
    return found


def typed_span(connection: Connection, classification: str) -> tuple[str, str]:
    """The first and the last date that have a type."""
    typed = select(days.c.date).where(days.c.classification == classification, days.c.type.is_not(None))
    ends = (typed.order_by(order).limit(1).scalar_subquery() for order in (days.c.date, days.c.date.desc()))
    first, last = connection.execute(select(*ends)).one()
    return first, last
