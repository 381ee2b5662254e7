"""Uploaded files. The same bytes are kept once, so clients that know nothing of each other share a file.

A client that needs one only for a while names itself as a holder. A file goes with its last holder, unless
anyone has uploaded it for good.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, exists, func, insert, select, update

from ctc_engine.errors import InputError
from ctc_store.db import tables
from ctc_store.db.database import Database
from ctc_store.errors import NotFound
from ctc_store.files.volume import Volume
from ctc_store.records import resources

_IDLE_SINCE = func.coalesce(tables.resources.c.needed_at, tables.resources.c.created_at).label("idle_since")


def add(
    connection: Connection,
    volume: Volume,
    location: str,
    *,
    sha256: str,
    name: str | None,
    size: int,
    holder: str | None,
    publisher: str | None,
) -> str:
    """The file keeps the name that it first had. One that was lost is made whole again."""
    known = _locked(connection, sha256)
    holders = known.result.get("holders") if known else []
    publishers = known.result.get("publishers", []) if known else []
    result = {
        "size": size,
        "holders": [*holders, holder] if holder and holders is not None else None,
        "publishers": sorted({*publishers, publisher}) if publisher else publishers,
    }
    if known is None:
        row = {"id": sha256, "kind": "file", "name": name, "result": result, "location": location}
        connection.execute(insert(tables.resources), row)
    else:
        lost = not (volume.root / known.location).exists()
        _change(
            connection,
            sha256,
            result=result,
            location=location if lost else known.location,
            needed_at=tables.Now(),
        )
    return sha256


def release(connection: Connection, id: str, holder: str) -> list[str]:
    """Return the file's location if that was its last holder, to be discarded after the commit."""
    file = _locked(connection, id)
    if file is None:
        raise NotFound("file", id)
    if holder not in (file.result.get("holders") or ()):
        return []
    others = [other for other in file.result["holders"] if other != holder]
    _change(connection, id, result=file.result | {"holders": others})
    return [] if others or resources.delete_unless_used(connection, id) else [file.location]


def require_sent(connection: Connection, ids: Sequence[str], publisher: str) -> None:
    """Another's file is refused as an absent one is."""
    for id in ids:
        file = resources.find(connection, "file", id)
        if file is None or publisher not in file.result.get("publishers", ()):
            raise InputError("unknown_input", f"This key has uploaded no file {id!r}. Upload it first.")


def unused() -> Select[Any]:
    return resources.of_kind("file").where(~exists().where(tables.inputs.c.input == tables.resources.c.id))


def idle_for(connection: Connection, seconds: float) -> Sequence[Row[Any]]:
    """The unused files that were neither sent nor used in that time, longest idle first."""
    idle = unused().add_columns(_IDLE_SINCE).where(tables.Now() - seconds >= _IDLE_SINCE)
    return connection.execute(idle.order_by(_IDLE_SINCE)).all()


def purge(database: Database, volume: Volume, idle: Row[Any]) -> bool:
    """Delete one that `idle_for` found, unless it has been sent or used since. Say whether it went."""
    with database.write() as connection:
        # Whoever sends or uses the file needs this lock too.
        file = _locked(connection, idle.id)
        if file is None or (file.needed_at or file.created_at) != idle.idle_since:
            return False
        if resources.delete_unless_used(connection, file.id):
            return False
    volume.discard([file.location])
    return True


def _locked(connection: Connection, id: str) -> Row[Any] | None:
    file = select(tables.resources).where(tables.resources.c.id == id, tables.resources.c.kind == "file")
    return connection.execute(file.with_for_update()).first()


def _change(connection: Connection, id: str, **values: Any) -> None:
    connection.execute(update(tables.resources).where(tables.resources.c.id == id).values(values))
