"""Gives each drawing from the volume, having it drawn in another process if it is not there yet."""

import io
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import BinaryIO, NamedTuple, Protocol

import anyio
from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from ctc_api.bulk.bodies import PIECE_BYTES
from ctc_api.bulk.lane import Lane
from ctc_api.bulk.workshop import Workshop
from ctc_engine.errors import InputError
from ctc_engine.specs.evaluation import Evaluation
from ctc_store.drawings import Drawing
from ctc_store.errors import NotFound
from ctc_store.records import evaluations
from ctc_store.settings import Settings
from ctc_store.store import Store

log = logging.getLogger(__name__)


class Artist(Protocol):
    """Its functions are only ever called in other processes."""

    def warm_up(self) -> None: ...

    def draw(self, drawing: Drawing, evaluation: Evaluation | None) -> bytes: ...


class DrawingFailed(InputError):
    def __init__(self, detail: str) -> None:
        super().__init__("drawing_failed", detail)


class _Unkept(NamedTuple):
    content: bytes
    cause: OSError


class Gallery:
    def __init__(self, workshop: Workshop, settings: Settings, artist: Artist) -> None:
        self._workshop, self._artist = workshop, artist
        self._seconds, self._standby = settings.drawing_seconds, settings.drawing_standby
        self._warm = anyio.Event()
        self._lane: Lane[_Unkept | None] = Lane(settings.drawing_processes)
        self.describe = workshop.here
        """Runs one of `subjects`."""

    @asynccontextmanager
    async def warming(self) -> AsyncIterator[None]:
        """Start a process in the background, so that the first drawing need not wait for its libraries."""

        async def warm_up() -> None:
            # Whatever stops it will stop a drawing too, and is reported then.
            with suppress(anyio.BrokenWorkerProcess, OSError), anyio.move_on_after(self._seconds):
                if self._standby:
                    await self._workshop.apart(_warm_up, self._artist.warm_up)
            self._warm.set()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(warm_up)
            yield
            tasks.cancel_scope.cancel()

    async def respond(self, drawing: Drawing, media_type: str, headers: Mapping[str, str]) -> Response:
        file = await self._open(drawing)
        size = file.seek(0, io.SEEK_END)
        own = {"Content-Length": str(size), "ETag": f'"{drawing.key}-{size}"'}
        return StreamingResponse(_pieces(file), headers={**headers, **own}, media_type=media_type)

    async def _open(self, drawing: Drawing) -> BinaryIO:
        """An open file outlives a rename, which may also come between drawing it and opening it."""
        while (file := await run_in_threadpool(drawing.open)) is None:
            await self._warm.wait()
            make = partial(self._make, drawing)
            if unkept := await self._lane.share(drawing.key, make, long=drawing.format == "html"):
                log.warning("A drawing was served but not kept: %s", unkept.cause)
                return io.BytesIO(unkept.content)
        return file

    async def _make(self, drawing: Drawing) -> _Unkept | None:
        try:
            with anyio.fail_after(self._seconds):
                return await self._workshop.apart(_draw, self._artist.draw, drawing)
        except TimeoutError:
            raise DrawingFailed(
                f"Drawing took more than {self._seconds:g} s. Raise CTC_DRAWING_SECONDS."
            ) from None
        except (anyio.BrokenWorkerProcess, ChildProcessError) as error:
            if not drawing.folder.exists():
                raise NotFound("resource", drawing.folder.stem) from None
            log.error("Drawing for %s failed: %s", drawing.folder.stem, str(error) or "its process died")
            raise DrawingFailed(f"A fault in ctc. Look for {drawing.folder.stem} in its log.") from None


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, PIECE_BYTES), b"")


def _warm_up(_: Store, warm_up: Callable[[], None]) -> None:
    warm_up()


def _draw(
    store: Store, draw: Callable[[Drawing, Evaluation | None], bytes], drawing: Drawing
) -> _Unkept | None:
    if drawing.path.exists():  # Another API process may have drawn it meanwhile.
        return None
    with store.database.read() as connection:
        evaluation = evaluations.get(connection, drawing.evaluation) if drawing.evaluation else None
    content = draw(drawing, evaluation)
    try:
        drawing.keep(content)
    except OSError as error:
        return _Unkept(content, error)
    return None
