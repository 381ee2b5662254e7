"""Follows jobs for any number of clients with one query at a time, so that a waiter costs no thread."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any

from sqlalchemy import Row

from ctc_store.db.database import Database, is_outage
from ctc_store.queueing import jobs

_POLL_SECONDS = 0.03
_OUTAGE_SECONDS = 0.5


class Watcher:
    def __init__(self, database: Database, stopping: Callable[[], bool]) -> None:
        self._database = database
        self.stopping = stopping
        self._followers: Counter[str] = Counter()
        self._poll: asyncio.Task[dict[str, Row[Any] | None]] | None = None

    async def follow(self, id: str) -> AsyncGenerator[Row[Any]]:
        """Yield the job's row as it is polled, until the job ends or is deleted, or the server stops."""
        self._followers[id] += 1
        try:
            while not self.stopping():
                if self._poll is None or self._poll.done():
                    self._poll = asyncio.create_task(self._look())
                # Shielded, because all followers share the poll and one of them may give up.
                seen = await asyncio.shield(self._poll)
                if id not in seen:
                    continue
                if (job := seen[id]) is None:
                    return
                yield job
                if job.status not in jobs.ACTIVE:
                    return
        finally:
            self._followers -= Counter([id])

    async def wait(self, id: str, seconds: float) -> None:
        """Return when the job has ended or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), aclosing(self.follow(id)) as states:
                async for _ in states:
                    pass

    async def _look(self) -> dict[str, Row[Any] | None]:
        await asyncio.sleep(_POLL_SECONDS)
        try:
            # Not the pool that serves requests, which a burst of reads may fill.
            return await asyncio.to_thread(self._read, list(self._followers))
        except Exception as error:
            if not is_outage(error):
                raise
            # The jobs outlast it, and a POST that failed now would be sent again, and run twice.
            await asyncio.sleep(_OUTAGE_SECONDS)
            return {}

    def _read(self, ids: list[str]) -> dict[str, Row[Any] | None]:
        with self._database.read() as connection:
            found = jobs.get_many(connection, ids)
        return {id: found.get(id) for id in ids}
