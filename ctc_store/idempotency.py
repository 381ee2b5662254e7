"""Making a request that creates something safe to repeat."""

import hashlib
import json
from collections.abc import Callable

from sqlalchemy import Connection, insert, select

from ctc_engine.errors import InputError
from ctc_store.database import Database
from ctc_store.tables import idempotency_keys as keys


def create_once(
    database: Database, key: str | None, request: object, create: Callable[[Connection], str]
) -> str:
    """Return the id that `create` gives, or the one that it gave before for this key and request."""
    fingerprint = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def recall_or_create(connection: Connection) -> str:
        earlier = connection.execute(select(keys).where(keys.c.key == key)).first()
        if earlier is None:
            id = create(connection)
            connection.execute(insert(keys), {"key": key, "fingerprint": fingerprint, "resource": id})
            return id
        if earlier.fingerprint != fingerprint:
            raise InputError(
                "idempotency_key_reused",
                f"This Idempotency-Key came with another request, for {earlier.resource}. Use a new key.",
            )
        return earlier.resource

    return database.write_racing(recall_or_create if key else create)
