"""Being told of changes: by asking, by waiting, or as server-sent events."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event
from pydantic_core import from_json, to_json

from ctc_api.bulk.bodies import whole
from ctc_api.feed import Feed, News
from ctc_api.parameters import PAGE_SIZE, Limit, PathId
from ctc_api.schemas.desk.updates import Updates
from ctc_api.schemas.text import SINCE_PATTERN
from ctc_engine.errors import InputError
from ctc_store.db.database import is_outage

router = APIRouter(prefix="/classifications/{id}/updates", tags=["updates"])
Since = Annotated[
    str | None,
    Query(
        pattern=SINCE_PATTERN, description="A cursor, or `now`. By default the feed is read from its start."
    ),
]
LastEvent = Annotated[
    str | None, Header(alias="Last-Event-ID", pattern=SINCE_PATTERN, description="It overrides `since`.")
]
_TICK_SECONDS = 0.1
_KEEPALIVE_SECONDS = 15


class _Events(StreamingResponse):
    """FastAPI's own takes a route that is a generator, which can neither refuse nor serve another route."""

    media_type = "text/event-stream"


class _Follower:
    """One client's place in a feed. While it waits it holds no thread and no connection."""

    def __init__(self, request: Request, id: str, since: str | None) -> None:
        self._state, self._reference, self.since = request.state, request.scope.get("reference", id), since

    async def look(self) -> bool:
        """Whether there is news. From here on, `since` is a cursor."""

        def read() -> Feed:
            with self._state.store.database.snapshot() as connection:
                return Feed(connection, self._reference, self.since)

        # The edition comes first, so that a change between the two reads shows as a new one.
        edition = await self._state.editions.get(self._reference)
        feed = await asyncio.to_thread(read)
        self._seen, self.since = edition, feed.since
        return feed.has_news

    async def wait(self, until: float) -> bool:
        """After a look that found no news: whether some comes by then."""
        while time.monotonic() < until and not self.is_stopping:
            # All wake at the same moments, and so share one query.
            await asyncio.sleep(_TICK_SECONDS - time.monotonic() % _TICK_SECONDS)
            try:
                if await self._state.editions.get(self._reference) != self._seen and await self.look():
                    return True
            except Exception as error:
                if not is_outage(error):
                    raise
        return False

    @property
    def is_stopping(self) -> bool:
        return self._state.watcher.stopping()

    async def page(self, limit: int) -> Response:
        return await self._state.reader.respond(News(self._reference, str(self.since), limit))

    async def events(self, until: float) -> AsyncIterator[bytes]:
        # An id at once, or a client that began at `now` would begin there again when it reconnects.
        yield format_sse_event(id=self.since, retry=1000)
        with suppress(InputError):  # It was deleted, as the client learns when it reconnects.
            while not self.is_stopping:
                if await self.look() or await self.wait(min(until, time.monotonic() + _KEEPALIVE_SECONDS)):
                    page = from_json(whole(await self.page(PAGE_SIZE)))
                    for item in page["items"]:
                        yield format_sse_event(data_str=to_json(item).decode(), id=item["cursor"])
                    self.since = page["next"]
                elif time.monotonic() < until:
                    yield KEEPALIVE_COMMENT
                else:
                    return


@router.get("", response_model=Updates)
async def get_updates(
    request: Request,
    id: PathId,
    since: Since = None,
    wait: Annotated[float, Query(ge=0, le=3600, description="Seconds to wait if there is no news.")] = 0,
    limit: Limit = PAGE_SIZE,
    last_event: LastEvent = None,
) -> Response:
    """Each change once, in order, with the days of the timeline that it touched."""
    if _Events.media_type in request.headers.get("accept", ""):
        return await follow_updates(request, id, since, wait or None, last_event)
    follower = _Follower(request, id, last_event or since)
    if not await follower.look():
        await follower.wait(time.monotonic() + wait)
    return await follower.page(limit)


@router.get("/events", response_class=_Events)
async def follow_updates(
    request: Request,
    id: PathId,
    since: Since = None,
    wait: Annotated[float | None, Query(ge=0, le=3600, description="End after so many seconds.")] = None,
    last_event: LastEvent = None,
) -> Response:
    """Server-sent events: each update, with its cursor as the event's id."""
    follower = _Follower(request, id, last_event or since)
    await follower.look()  # A refusal must come before the stream begins.
    events = follower.events(time.monotonic() + (math.inf if wait is None else wait))
    return _Events(events, headers={"X-Accel-Buffering": "no"})
