"""Where the work behind an answer runs, so that it holds neither the threads nor the GIL of light reads."""

import math
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Concatenate, ParamSpec, TypeVar

import anyio
from anyio import to_process, to_thread

from ctc_store.processes import follow_parent
from ctc_store.settings import Settings
from ctc_store.store import Store

P = ParamSpec("P")
T = TypeVar("T")


class Workshop:
    """Each function is given the store of the process in which it runs."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # Each busy thread is one more for which a light read waits, whenever it wants the interpreter.
        self._thread = anyio.CapacityLimiter(1)
        self._processes = anyio.CapacityLimiter(math.inf)  # Lanes bound them.

    async def here(self, work: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For a few milliseconds of work."""
        return await to_thread.run_sync(partial(work, self._store, *args, **kwargs), limiter=self._thread)

    async def apart(self, work: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """In a helper process, which is killed if this is cancelled."""
        call = partial(_in_helper, self._store.settings, work, *args, **kwargs)
        # The process may have died while it was idle, through no fault of this work.
        with suppress(anyio.BrokenWorkerProcess):
            return await to_process.run_sync(call, cancellable=True, limiter=self._processes)
        return await to_process.run_sync(call, cancellable=True, limiter=self._processes)


def _in_helper(settings: Settings, work: Callable[..., T], /, *args: object, **kwargs: object) -> T:
    follow_parent()
    try:
        return work(_store_of(settings), *args, **kwargs)
    except Exception as error:
        error.add_note(traceback.format_exc())  # Pickling drops the traceback.
        raise


_store_of = cache(Store)
