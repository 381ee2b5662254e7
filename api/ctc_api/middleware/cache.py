"""Keeps the answers to hot reads in memory, and gives them again without routing or serialising."""

import re
from collections import OrderedDict
from collections.abc import Hashable
from datetime import UTC, datetime

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# What these answer depends only on the classification's edition, the query and today's date.
_HOT = re.compile(r"/classifications/[^/]+/(catalogue(/.+)?|types|forecasts/latest|verification)$")
_BYTES_OF_AN_ENTRY = 2000


class Caching:
    """An answer is made after its edition was read, so it is never older than the key that it is kept by."""

    def __init__(self, app: ASGIApp, capacity: int) -> None:
        self._app = app
        self._room = capacity
        self._kept: OrderedDict[Hashable, tuple[Message, Message, int]] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "edition" not in scope or scope["method"] != "GET" or not _HOT.search(scope["path"]):
            return await self._app(scope, receive, send)
        key = scope["edition"], datetime.now(UTC).date(), scope["path"], scope["query_string"]
        if key in self._kept:
            self._kept.move_to_end(key)
            start, body, _ = self._kept[key]
        else:
            start, body = await self._answer(scope, receive)
            if start["status"] == 200 and key not in self._kept:
                self._keep(key, start, body, len(body["body"]) + len(scope["query_string"]))
        await send(dict(start))  # A copy, as outer layers add headers.
        return await send(body)

    async def _answer(self, scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, collect)
        return messages

    def _keep(self, key: Hashable, start: Message, body: Message, size: int) -> None:
        self._kept[key] = start, body, size + _BYTES_OF_AN_ENTRY
        self._room -= size + _BYTES_OF_AN_ENTRY
        while self._room < 0:
            self._room += self._kept.popitem(last=False)[1][2]
