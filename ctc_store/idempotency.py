"""Making a request that creates something safe to repeat."""

import hashlib
import json
from collections.abc import Callable

from sqlalchemy import Connection, insert, select

from ctc_engine.errors import InputError
from ctc_store.tables import idempotency_keys as keys


class Once:
    """A request that creates one resource, however often it comes with its key."""

    def __init__(self, key: str | None, request: object) -> None:
        self._key = key
        self._fingerprint = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def recall(self, connection: Connection) -> str | None:
        """The id of what it made before."""
        if not self._key:
            return None
        earlier = connection.execute(select(keys).where(keys.c.key == self._key)).first()
        if earlier and earlier.fingerprint != self._fingerprint:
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
