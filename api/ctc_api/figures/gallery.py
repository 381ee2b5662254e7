"""Gives each drawing from the volume, having it drawn in another process if it is not there yet."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Protocol

import anyio
from anyio import to_process
from fastapi.concurrency import run_in_threadpool

from ctc_engine.errors import InputError
from ctc_engine.specs.evaluation import Evaluation
from ctc_store.drawings import Drawing
from ctc_store.errors import NotFound
from ctc_store.records import evaluations
from ctc_store.store import Store

log = logging.getLogger(__name__)


class Artist(Protocol):
    """Its functions are only ever called in other processes."""

    def warm_up(self) -> None: ...

    def draw(self, drawing: Drawing, evaluation: Evaluation | None) -> bytes: ...


class DrawingFailed(InputError):
    def __init__(self, detail: str) -> None:
        super().__init__("drawing_failed", detail)


class Gallery:
    def __init__(self, store: Store, artist: Artist) -> None:
        self._store = store
        self._artist = artist
        self._warm = anyio.Event()
        self._turns = anyio.Semaphore(store.settings.drawing_processes)

    @asynccontextmanager
    async def warming(self) -> AsyncIterator[None]:
        """Start a process in the background, so that the first drawing need not wait for its libraries."""

        async def warm_up() -> None:
            # Whatever stops it will stop a drawing too, and is reported then.
            with (
                suppress(anyio.BrokenWorkerProcess, OSError),
                anyio.move_on_after(self._store.settings.drawing_seconds),
            ):
                await to_process.run_sync(self._artist.warm_up, cancellable=True)
            self._warm.set()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(warm_up)
            yield
            tasks.cancel_scope.cancel()

    async def get(self, drawing: Drawing) -> bytes:
        if content := await run_in_threadpool(drawing.recall):
            return content
        await self._warm.wait()
        async with self._turns:
            # A request ahead of this one may have drawn it meanwhile.
            return await run_in_threadpool(drawing.recall) or await self._make(drawing)

    async def _make(self, drawing: Drawing) -> bytes:
        evaluation = await run_in_threadpool(self._evaluation, drawing)
        seconds = self._store.settings.drawing_seconds
        try:
            with anyio.fail_after(seconds):
                content = await self._draw_apart(drawing, evaluation)
        except TimeoutError:
            raise DrawingFailed(f"Drawing took more than {seconds:g} s. Raise CTC_DRAWING_SECONDS.") from None
        except (anyio.BrokenWorkerProcess, ChildProcessError) as error:
            if not drawing.folder.exists():
                raise NotFound("resource", drawing.folder.stem) from None
            log.error("Drawing for %s failed: %s", drawing.folder.stem, str(error) or "its process died")
            raise DrawingFailed(f"A fault in ctc. Look for {drawing.folder.stem} in its log.") from None
        try:
            await run_in_threadpool(drawing.keep, content)
        except OSError as error:
            log.warning("A drawing was served but not kept: %s", error)
        return content

    async def _draw_apart(self, drawing: Drawing, evaluation: Evaluation | None) -> bytes:
        try:
            return await to_process.run_sync(self._artist.draw, drawing, evaluation, cancellable=True)
        except anyio.BrokenWorkerProcess:
            # The process may have died while it was idle, through no fault of this drawing.
            return await to_process.run_sync(self._artist.draw, drawing, evaluation, cancellable=True)

    def _evaluation(self, drawing: Drawing) -> Evaluation | None:
        if drawing.evaluation is None:
            return None
        with self._store.database.read() as connection:
            return evaluations.get(connection, drawing.evaluation)
