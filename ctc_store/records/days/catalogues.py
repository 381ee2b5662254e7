"""A classification's rows: its types, and its days as dicts with the keys that the API gives."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Select, bindparam, exists, insert, or_, select, update

from ctc_engine.specs.classification import TypeInfo, require_distinct
from ctc_engine.specs.day import INDEX_DIGITS
from ctc_engine.specs.lamb import with_gale
from ctc_engine.text.exports import DAY_KEYS, FLAG_SEPARATOR, Day
from ctc_store.db.database import insert_many
from ctc_store.db.tables import arrived_by, days, types
from ctc_store.errors import NotFound
from ctc_store.records import editions, updates

BATCH_DAYS = 20_000
"""The most of a long record that a reader holds at once."""
_AT_ONCE = 32
_later = days.alias("later")
_STORED = (*DAY_KEYS, "indices")
_in_order = itemgetter(*_STORED)


def add_types(connection: Connection, classification: str, described: Sequence[TypeInfo]) -> None:
    for info in described:
        connection.execute(insert(types), {"classification": classification, **info.model_dump()})


def get_types(connection: Connection, classification: str) -> list[TypeInfo]:
    rows = connection.execute(select(types).where(types.c.classification == classification).order_by("type"))
    return [TypeInfo.model_validate(row, from_attributes=True) for row in rows]


def rename_type(connection: Connection, classification: str, number: int, name: str) -> TypeInfo:
    return rename_types(connection, classification, {number: name})[number - 1]


def rename_types(connection: Connection, classification: str, names: Mapping[int, str]) -> list[TypeInfo]:
    """All at once, so that two may swap. Return every type."""
    editions.advance(connection, classification)
    for number, name in names.items():
        its = update(types).where(types.c.classification == classification, types.c.type == number)
        if not connection.execute(its.values(name=name, renamed=True)).rowcount:
            raise NotFound("type", str(number), "The classification's `/types` lists them.")
    require_distinct(renamed := get_types(connection, classification), names)
    changes = [updates.Change("name", {"type": number, "name": name}) for number, name in names.items()]
    updates.record(connection, classification, changes)
    return renamed


def is_renamed(connection: Connection, classification: str) -> bool:
    renamed = exists().where(types.c.classification == classification, types.c.renamed)
    return connection.execute(select(renamed)).scalar_one()


def as_row(day: Day) -> tuple[Any, ...]:
    indices = to_json(day["indices"], inf_nan_mode="null").decode() if day.get("indices") else None
    return _in_order(day | {"flags": FLAG_SEPARATOR.join(day["flags"]), "indices": indices})


def add_days(
    connection: Connection,
    classification: str,
    rows: Iterable[Sequence[Any]],
    revision: int = 0,
    posted_at: float | None = None,
) -> float:
    """Return their time of arrival. A revision past 0 follows `editions.advance`."""
    now, span = editions.arrival(connection), None
    if revision:
        rows, span = list(rows), typed_span(connection, classification, None)
    stamped = ((classification, date, revision, now, posted_at, *rest) for date, *rest in rows)
    insert_many(connection, days, stamped)
    if revision:
        changes = _changes(rows, span, typed_span(connection, classification, None))
        updates.record(connection, classification, changes)
    elif connection.scalar(select(exists().where(types.c.classification == classification))):
        updates.record(connection, classification, [updates.Change("fit", {})])
    return now


def _changes(
    rows: Iterable[Sequence[Any]], before: tuple[str, str] | None, after: tuple[str, str] | None
) -> list[updates.Change]:
    """Where an end of the record moves, the days that it passes change their reason for having no type."""
    changes = [
        updates.Change("withdrawal" if day["reason"] == "withdrawn" else "day", {"date": date}, (date, date))
        for date, day in sorted((row[0], _as_day(row)) for row in rows)
    ]
    for place, old, new in zip((0, -1), before or (), after or (), strict=False):
        if old != new:
            dates = old, new, *filter(None, changes[place].days)
            changes[place] = changes[place]._replace(days=(min(dates), max(dates)))
    return changes


def get_days(
    connection: Connection,
    classification: str,
    start: str = "0000-01-01",
    end: str = "9999-12-31",
    as_of: float | None = None,
) -> dict[str, Day]:
    """The revision in force of each stored day in the range, by date."""
    rows = connection.execute(_revisions(classification, start, end, as_of, *_STORED)).all()
    return {row[0]: _as_day(row) for row in rows}


def types_in_force(
    connection: Connection, classification: str, as_of: float | None
) -> list[tuple[str, int, bool]]:
    """In order, each date that has a type, that type, and whether it was a training day."""
    query = _revisions(classification, "0000-01-01", "9999-12-31", as_of, "date", "type", "posted_at")
    rows: Sequence[Sequence[Any]] = connection.execute(query).all()
    trained = {date for date, _, posted_at in rows if posted_at is None}
    newest = {date: number for date, number, _ in rows}
    return [(date, number, date in trained) for date, number in newest.items() if number]


def assigned_days(connection: Connection, assignment: str) -> Iterator[list[Day]]:
    """In batches. An assignment's days have no revisions."""
    query = select(*days.c[_STORED]).where(days.c.classification == assignment).order_by(days.c.date)
    after = ""
    while rows := connection.execute(query.where(days.c.date > after).limit(BATCH_DAYS)).all():
        after = rows[-1].date
        yield list(map(_as_day, rows))


@cache
def _days_query(count: int) -> Select[Any]:
    # Not a tuple's IN, for which SQLite would scan the table.
    pairs = (
        (days.c.classification == bindparam(f"id{n}")) & (days.c.date == bindparam(f"date{n}"))
        for n in range(count)
    )
    its_type = (types.c.classification == days.c.classification) & (types.c.type == days.c.type)
    named = select(days.c.classification, types.c.name, *days.c[_STORED]).outerjoin(types, its_type)
    return named.where(or_(*pairs)).order_by(days.c.revision)


def read_days(connection: Connection, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], Day]:
    """The revision in force of each stored day, by classification and date."""
    pairs = list(wanted)
    found: dict[tuple[str, str], Day] = {}
    for start in range(0, len(pairs), _AT_ONCE):
        some = pairs[start : start + _AT_ONCE]
        ids = {f"id{n}": id for n, (id, _) in enumerate(some)}
        dates = {f"date{n}": date for n, (_, date) in enumerate(some)}
        rows = connection.execute(_days_query(len(some)), ids | dates)
        found |= {(row.classification, row.date): _as_day(row[2:]) | {"name": row.name} for row in rows}
    return found


def get_revisions(connection: Connection, classification: str, date: str, as_of: float | None) -> list[Day]:
    rows = connection.execute(_revisions(classification, date, date, as_of, *_STORED, "arrived_at"))
    return [_as_day(row[:-1]) | {"arrived_at": row.arrived_at} for row in rows]


def confirm(connection: Connection, classification: str, dates: Collection[str], posted_at: float) -> None:
    """Note that a request offered these days just as they are. Training days have no such time."""
    same = days.c.classification == classification, days.c.date == bindparam("day")
    confirmed = update(days).where(*same, days.c.posted_at < posted_at).values(posted_at=posted_at)
    if dates:
        connection.execute(confirmed, [{"day": date} for date in dates])


def has_published(connection: Connection, classification: str, as_of: float | None) -> bool:
    own = days.c.classification == classification, days.c.posted_at.is_not(None), arrived_by(days, as_of)
    return connection.execute(select(exists().where(*own))).scalar_one()


def typed_span(
    connection: Connection, classification: str, as_of: float | None, until: str = "9999-12-31"
) -> tuple[str, str] | None:
    """The first and the last date that have a type."""
    revised = exists().where(
        _later.c.classification == days.c.classification,
        _later.c.date == days.c.date,
        _later.c.revision > days.c.revision,
        arrived_by(_later, as_of),
    )
    typed = select(days.c.date).where(
        days.c.classification == classification,
        days.c.date <= until,
        days.c.type.is_not(None),
        arrived_by(days, as_of),
        ~revised,
    )
    ends = (typed.order_by(order).limit(1).scalar_subquery() for order in (days.c.date, days.c.date.desc()))
    first, last = connection.execute(select(*ends)).one()
    return (first, last) if first else None


def _revisions(classification: str, start: str, end: str, as_of: float | None, *columns: str) -> Select[Any]:
    return (
        select(*days.c[columns])
        .where(days.c.classification == classification, days.c.date.between(start, end))
        .where(arrived_by(days, as_of))
        .order_by(days.c.date, days.c.revision)
    )


def _as_day(row: Sequence[Any]) -> Day:
    """Written out, because a read of decades spends most of its time here."""
    date, number, status, distance, runner_up, outlier, flags, reason, indices = row
    day = {
        "date": date,
        "type": number,
        "status": status,
        "distance": distance,
        "runner_up": runner_up,
        "outlier": outlier,
        "flags": flags.split(FLAG_SEPARATOR) if flags else [],
        "reason": reason,
    }
    if indices:
        day["indices"] = with_gale(from_json(indices), INDEX_DIGITS)
    return day
