"""The threads that share the engine's work. Reading files needs them and not numba, which is slow to load."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event, current_thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_POOL = "ctc-engine"
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


def count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("CTC_THREADS") or usable or 1)


def pool() -> ThreadPoolExecutor:
    return _pool(count(), os.getpid())


def in_pool() -> bool:
    return current_thread().name.startswith(_POOL)


@cache
def _pool(size: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a fork does not copy threads."""
    return ThreadPoolExecutor(size, _POOL)


def ahead(work: Callable[[T], R], items: Iterable[T], most: int) -> Generator[R]:
    """`work` of each item, in order, with at most this many begun and not yet taken.

    Once it is closed, none of the work is still running.
    """
    begun, closed = deque[Future[R]](), Event()

    def run(item: T) -> R:
        _abandoned.set(closed)
        return work(item)

    def oldest() -> R:
        result = outcome(begun[0])
        begun.popleft()  # Only now, so that closing waits for interrupted work too.
        return result

    try:
        for item in items:
            begun.append(pool().submit(copy_context().run, run, item))
            if len(begun) >= most:
                yield oldest()
        while begun:
            yield oldest()
    finally:
        closed.set()
        wait([one for one in begun if not one.cancel()])


def outcome(future: Future[R]) -> R:
    """Its result, awaited in short spells. Python sleeps through a Ctrl-C that comes as a wait begins."""
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


def is_abandoned() -> bool:
    """Whether the work in hand is of an `ahead` that has closed. Work that waits on a server should ask."""
    return bool((closed := _abandoned.get()) and closed.is_set())
