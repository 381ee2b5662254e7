"""Making a request that creates something safe to repeat."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Row, insert, select

from ctc_engine.errors import InputError
from ctc_store.db.tables import idempotency_keys as keys
from ctc_store.db.tables import resources

_EARLIER = select(keys, resources.c.spec).join(resources)


class Once:
    """A request that creates one resource, however often it comes with its key."""

    def __init__(self, key: str | None, path: str, body: BaseModel) -> None:
        self._key, self._path, self._fields = key, path, type(body).model_fields
        # Only what the client wrote, so that a retry is known for one after an upgrade has changed defaults.
        self._given = body.model_dump(mode="json", exclude_unset=True)
        self._fingerprint = _digest({"path": path, "given": self._given})

    def recall(self, connection: Connection) -> str | None:
        """The id of what it made before."""
        if not self._key:
            return None
        earlier = connection.execute(_EARLIER.where(keys.c.key == self._key)).first()
        if earlier and earlier.fingerprint not in (self._fingerprint, self._in_format_1(earlier)):
            raise InputError(
                "idempotency_key_reused",
                f"This Idempotency-Key came with another request, for {earlier.resource}. Use a new key.",
            )
        return earlier.resource if earlier else None

    def create(self, connection: Connection, add: Callable[[Connection], str]) -> str:
        if id := self.recall(connection):
            return id
        id = add(connection)
        if self._key:
            row = {"key": self._key, "fingerprint": self._fingerprint, "resource": id}
            connection.execute(insert(keys), row)
        return id

    def _in_format_1(self, earlier: Row[Any]) -> str:
        """Its fingerprints include the defaults of their day, which the stored spec still has."""
        spec = {name: value for name, value in (earlier.spec or {}).items() if name in self._fields}
        return _digest([self._path, _filled(self._given, spec)])


def _filled(given: Any, stored: Any) -> Any:
    if isinstance(given, dict) and isinstance(stored, dict):
        return stored | {name: _filled(value, stored.get(name)) for name, value in given.items()}
    if isinstance(given, list) and isinstance(stored, list) and len(given) == len(stored):
        return list(map(_filled, given, stored))
    return given


def _digest(request: object) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
