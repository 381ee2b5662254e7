"""Gives each drawing from the volume, having it drawn in another process if it is not there yet."""

import logging
from collections.abc import Callable

import anyio
from anyio import to_process
from fastapi.concurrency import run_in_threadpool

from ctc_engine.errors import InputError
from ctc_engine.specs.evaluation import Evaluation
from ctc_store import evaluations
from ctc_store.drawings import Drawing
from ctc_store.errors import NotFound
from ctc_store.store import Store

Draw = Callable[[Drawing, Evaluation | None], bytes]
log = logging.getLogger(__name__)


class DrawingFailed(InputError):
    def __init__(self, detail: str) -> None:
        super().__init__("drawing_failed", detail)


class Gallery:
    def __init__(self, store: Store, draw: Draw) -> None:
        self._store = store
        self._draw = draw
        self._turns = anyio.Semaphore(store.settings.drawing_processes)

    async def get(self, drawing: Drawing) -> bytes:
        if content := await run_in_threadpool(drawing.recall):
            return content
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
            return await to_process.run_sync(self._draw, drawing, evaluation, cancellable=True)
        except anyio.BrokenWorkerProcess:
            # The process may have died while it was idle, through no fault of this drawing.
            return await to_process.run_sync(self._draw, drawing, evaluation, cancellable=True)

    def _evaluation(self, drawing: Drawing) -> Evaluation | None:
        if drawing.evaluation is None:
            return None
        with self._store.database.read() as connection:
            return evaluations.get(connection, drawing.evaluation)
