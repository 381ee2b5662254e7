"""Binds each request about a classification to one id and edition, whether it gave that id or an alias."""

import asyncio
import re

from sqlalchemy import exc
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api import problems
from api.schemas import ID_PATTERN
from ctc_store import editions
from ctc_store.database import Database
from ctc_store.editions import Edition

HEADER = "CTC-Classification"
_COLLECTION = "/v1/classifications/"
_ID = re.compile(ID_PATTERN)


class Editions:
    """Requests share a query, but only one that starts after they arrive, so none can miss a change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turn = asyncio.Lock()
        self._unstarted: dict[str, asyncio.Task[Edition | None]] = {}

    async def current(self, reference: str) -> Edition | None:
        if reference not in self._unstarted:
            self._unstarted[reference] = asyncio.create_task(self._look(reference))
        return await asyncio.shield(self._unstarted[reference])

    async def _look(self, reference: str) -> Edition | None:
        async with self._turn:
            del self._unstarted[reference]
            return await asyncio.to_thread(self._read, reference)

    def _read(self, reference: str) -> Edition | None:
        with self._database.read() as connection:
            return editions.current(connection, reference)


class Resolving:
    """Routes see only ids. `raw_path` keeps what the client wrote."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        root, collection, below = scope.get("path", "").partition(_COLLECTION)
        reference, slash, rest = below.partition("/")
        try:
            edition = _ID.fullmatch(reference) and await scope["state"]["editions"].current(reference)
        except (exc.OperationalError, exc.TimeoutError) as error:
            response = await problems.unavailable(Request(scope), error)
            return await response(scope, receive, send)
        if not edition:
            return await self._app(scope, receive, send)

        async def send_named(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(HEADER, edition.classification)
            await send(message)

        path = f"{root}{collection}{edition.classification}{slash}{rest}"
        return await self._app({**scope, "path": path, "edition": edition}, receive, send_named)
