"""One look at the database for all the requests that are waiting for one."""

import asyncio
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Generic, TypeVar

from sqlalchemy import Connection

from ctc_store.db.database import Database

Key = TypeVar("Key", bound=Hashable)
Found = TypeVar("Found")


class Batched(Generic[Key, Found]):
    """A request shares only a look that starts after it asks, so it cannot miss a change."""

    def __init__(
        self, database: Database, read: Callable[[Connection, Collection[Key]], Mapping[Key, Found]]
    ) -> None:
        self._database, self._read = database, read
        self._turn = asyncio.Lock()
        self._wanted: set[Key] = set()
        self._next: asyncio.Task[Mapping[Key, Found]]

    async def get(self, key: Key) -> Found | None:
        if not self._wanted:
            self._next = asyncio.create_task(self._look())
        self._wanted.add(key)
        # Shielded, because one of those who share it may give up.
        return (await asyncio.shield(self._next)).get(key)

    async def _look(self) -> Mapping[Key, Found]:
        async with self._turn:
            wanted, self._wanted = self._wanted, set()
            return await asyncio.to_thread(self._connect_and_read, wanted)

    def _connect_and_read(self, wanted: Collection[Key]) -> Mapping[Key, Found]:
        with self._database.read() as connection:
            return self._read(connection, wanted)
