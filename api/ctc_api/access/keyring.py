"""What an API process knows of the keys, so that a request seldom costs a query."""

import math
import time
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from ctc_api.middleware.batching import Batched
from ctc_store.db.database import Database
from ctc_store.records import keys


class _Known(NamedTuple):
    by_digest: Mapping[str, Row[Any]]
    trusted_until: float


def _read(connection: Connection, _: Collection[None]) -> dict[None, _Known]:
    trusted_until = time.monotonic() + keys.TRUSTED_SECONDS
    return {None: _Known({key.digest: key for key in keys.every(connection)}, trusted_until)}


class Keyring:
    def __init__(self, database: Database) -> None:
        self._fresh = Batched(database, _read)
        self._known = _Known({}, -math.inf)

    async def is_empty(self) -> bool:
        """Revoked keys count, so that revoking one never lets anybody in."""
        return not await self._keys()

    async def find(self, secret: str) -> Row[Any] | None:
        key = (await self._keys()).get(keys.digest(secret))
        return None if key is None or key.revoked_at else key

    async def _keys(self) -> Mapping[str, Row[Any]]:
        if time.monotonic() > self._known.trusted_until:
            self._known = await self._fresh.get(None) or self._known
        return self._known.by_digest
