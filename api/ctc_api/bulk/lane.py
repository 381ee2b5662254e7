"""Heavy work that is bounded, done once for all who ask, and dropped when they have all gone."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")
GRACE_SECONDS = 3.0
"""Work that has begun outlives its last client by this, as stopping it costs a new process about as much."""


@dataclass
class _Work(Generic[T]):
    key: Hashable
    clients: int = 0
    begun: bool = False
    task: asyncio.Task[T] = field(init=False)


class Lane(Generic[T]):
    """`width` pieces of work run at once. Long ones leave a place for the others, if there are two."""

    def __init__(self, width: int) -> None:
        self._places = asyncio.Semaphore(width)
        self._long_places = asyncio.Semaphore(max(width - 1, 1))
        self._joinable: dict[Hashable, _Work[T]] = {}

    async def share(
        self, key: Hashable, do: Callable[[], Awaitable[T]], *, long: bool, volatile: bool = False
    ) -> T:
        """The result of `volatile` work may change under one key, so it is joined only until it begins."""
        work = self._joinable.get(key)
        if work is None:
            work = self._joinable[key] = _Work(key)
            work.task = asyncio.create_task(self._run(work, do, long, volatile))
            # A failure may have no client left to hear of it.
            work.task.add_done_callback(lambda task: task.cancelled() or task.exception())
        work.clients += 1
        try:
            return await asyncio.shield(work.task)
        finally:
            work.clients -= 1
            if not work.begun:
                self._drop_if_unwanted(work)
            elif not (work.clients or work.task.done()):
                asyncio.get_running_loop().call_later(GRACE_SECONDS, self._drop_if_unwanted, work)

    async def _run(self, work: _Work[T], do: Callable[[], Awaitable[T]], long: bool, volatile: bool) -> T:
        try:
            async with self._long_places if long else nullcontext(), self._places:
                work.begun = True
                if volatile:
                    self._close(work)
                return await do()
        finally:
            self._close(work)

    def _drop_if_unwanted(self, work: _Work[T]) -> None:
        if not work.clients:
            self._close(work)
            work.task.cancel()

    def _close(self, work: _Work[T]) -> None:
        if self._joinable.get(work.key) is work:
            del self._joinable[work.key]
