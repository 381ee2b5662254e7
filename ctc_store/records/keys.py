"""API keys. Only a key's hash is stored, and a revoked key keeps its row."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, func, insert, select, update

from ctc_store.db.tables import Now, api_keys
from ctc_store.errors import NotFound
from ctc_store.records.resources import new_id

Scope = Literal["read", "write", "publish"]
TRUSTED_SECONDS = 1.0
"""How long an API process may go by the keys that it last read."""


def digest(secret: str) -> str:
    """A key is 256 random bits, so a salt or a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def create(
    connection: Connection, name: str, scope: Scope, aliases: Sequence[str] = (), seconds: float | None = None
) -> tuple[str, str]:
    """Return its id, and the key itself, which cannot be had again. It works for so many `seconds`."""
    id, secret = new_id("key"), f"ctc_{secrets.token_urlsafe(32)}"
    row = {"id": id, "name": name, "scope": scope, "digest": digest(secret), "aliases": list(aliases)}
    connection.execute(
        insert(api_keys).values(**row, expires_at=None if seconds is None else Now() + seconds)
    )
    return id, secret


def every(connection: Connection) -> Sequence[Row[Any]]:
    """Oldest first, ended ones too. `seconds_left` is by the database's clock, which all machines share."""
    left = (api_keys.c.expires_at - Now()).label("seconds_left")
    return connection.execute(select(api_keys, left).order_by(api_keys.c.created_at)).all()


def state(key: Row[Any], later: float = 0) -> Literal["active", "expired", "revoked"]:
    """So many seconds `later` than it was read."""
    if key.revoked_at:
        return "revoked"
    return "expired" if key.seconds_left is not None and key.seconds_left <= later else "active"


def revoke(connection: Connection, id: str) -> None:
    when = func.coalesce(api_keys.c.revoked_at, Now())
    if not connection.execute(update(api_keys).where(api_keys.c.id == id).values(revoked_at=when)).rowcount:
        raise NotFound("key", id, "`ctc keys list` shows the ids.")
