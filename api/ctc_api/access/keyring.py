"""What an API process knows of the keys, so that a request seldom costs a query."""

import asyncio
import math
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import anyio
from sqlalchemy import Connection, Row

from ctc_api.access.refusals import Unauthorized
from ctc_api.middleware.batching import Batched
from ctc_store.db.database import Database, is_outage
from ctc_store.records import keys

Key = Row[Any]


class _Known(NamedTuple):
    by_digest: Mapping[str, Key]
    read_at: float


def _read(connection: Connection, _: Collection[None]) -> dict[None, _Known]:
    read_at = time.monotonic()
    return {None: _Known({key.digest: key for key in keys.every(connection)}, read_at)}


class Keyring:
    def __init__(self, database: Database) -> None:
        self._fresh = Batched(database, _read)
        self._known = _Known({}, -math.inf)

    async def is_empty(self) -> bool:
        """Revoked and expired keys count, so that the end of one never lets anybody in."""
        await self._refresh()
        return not self._known.by_digest

    async def find(self, secret: str) -> Key:
        await self._refresh()
        return self._working(keys.digest(secret))

    async def confirm(self, key: Key) -> None:
        """Refuse a key that has ended since it was found. In an outage, go by what was last known."""
        try:
            await self._refresh()
        except Exception as error:
            if not is_outage(error):
                raise
        self._working(key.digest)

    @contextmanager
    def while_working(
        self, key: Key, spared: Callable[[], bool] = lambda: False
    ) -> Iterator[anyio.CancelScope]:
        """Cancel the block if the key ends, unless it is `spared` by then."""

        async def watch() -> None:
            with suppress(Unauthorized):
                while True:
                    await self.confirm(key)
                    await asyncio.sleep(keys.TRUSTED_SECONDS)
            if not spared():
                block.cancel()

        # Most requests are over before there is anything to look at, and so cost no task.
        watchers: list[asyncio.Task[None]] = []
        loop = asyncio.get_running_loop()
        timer = loop.call_later(keys.TRUSTED_SECONDS, lambda: watchers.append(loop.create_task(watch())))
        with anyio.CancelScope() as block:
            try:
                yield block
            finally:
                timer.cancel()
                for watcher in watchers:
                    watcher.cancel()

    def _working(self, digest: str) -> Key:
        key = self._known.by_digest.get(digest)
        state = key and keys.state(key, time.monotonic() - self._known.read_at)
        if state == "expired":
            raise Unauthorized("expired_key", "The key has expired. `ctc keys create` makes another.")
        if key is None or state == "revoked":
            raise Unauthorized("invalid_key", "The key is unknown or revoked. `ctc keys create` makes one.")
        return key

    async def _refresh(self) -> None:
        if time.monotonic() > self._known.read_at + keys.TRUSTED_SECONDS:
            self._known = await self._fresh.get(None) or self._known
