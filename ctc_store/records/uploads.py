"""Uploaded files. The same bytes are kept once, so clients that know nothing of each other share a file.

A client that needs one only for a while names itself as a holder. A file goes with its last holder, unless
anyone has uploaded it for good.
"""

from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from ctc_store.db import tables
from ctc_store.errors import NotFound
from ctc_store.files.volume import Volume
from ctc_store.records import resources


def add(
    connection: Connection,
    volume: Volume,
    location: str,
    *,
    sha256: str,
    name: str | None,
    size: int,
    holder: str | None,
) -> str:
    """The file keeps the name that it first had. One that was lost is made whole again."""
    known = _locked(connection, sha256)
    holders = known.result.get("holders") if known else []
    result = {"size": size, "holders": [*holders, holder] if holder and holders is not None else None}
    if known is None:
        row = {"id": sha256, "kind": "file", "name": name, "result": result, "location": location}
        connection.execute(insert(tables.resources), row)
    else:
        lost = not (volume.root / known.location).exists()
        _change(connection, sha256, result=result, location=location if lost else known.location)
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


def _locked(connection: Connection, id: str) -> Row[Any] | None:
    file = select(tables.resources).where(tables.resources.c.id == id, tables.resources.c.kind == "file")
    return connection.execute(file.with_for_update()).first()


def _change(connection: Connection, id: str, **values: Any) -> None:
    connection.execute(update(tables.resources).where(tables.resources.c.id == id).values(values))
