"""Keeps the answers to hot reads in memory, and gives them again without routing or serialising."""

import re
import time
from collections import OrderedDict
from collections.abc import Hashable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# What these answer depends only on the classification's edition, the query and the hour, by which ages go.
_HOT = re.compile(
    r"/classifications/[^/]+/"
    r"(catalogue(/[^/]+(/revisions)?)?|types|life_cycles|forecasts/latest|verification|trends)$"
)
_BYTES_OF_AN_ENTRY = 2000
_SMALL_BYTES = 2**16


class _Shelf:
    """The answers that were asked for last, as many as fit."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._kept: OrderedDict[Hashable, tuple[list[Message], int]] = OrderedDict()

    def get(self, key: Hashable) -> list[Message] | None:
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def keep(self, key: Hashable, answer: list[Message], size: int) -> None:
        if size <= self._capacity and key not in self._kept:
            self._kept[key] = answer, size
            self._room -= size
        while self._room < 0:
            self._room += self._kept.popitem(last=False)[1][1]


class Caching:
    """An answer is made after its edition was read, so it is never older than the key that it is kept by.

    Small answers have a quarter of the room to themselves, so that no run of large ones displaces them.
    """

    def __init__(self, app: ASGIApp, capacity: int) -> None:
        self._app = app
        self._small, self._large = _Shelf(capacity // 4), _Shelf(capacity - capacity // 4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "edition" not in scope or scope["method"] != "GET" or not _HOT.search(scope["path"]):
            return await self._app(scope, receive, send)
        key = scope["edition"], time.time() // 3600, scope["path"], scope["query_string"]
        kept = self._small.get(key) or self._large.get(key)
        start, body = answer = kept or await self._answer(scope, receive)
        if not kept and start["status"] == 200:
            size = len(body["body"]) + len(scope["query_string"]) + _BYTES_OF_AN_ENTRY
            (self._small if size <= _SMALL_BYTES else self._large).keep(key, answer, size)
        await send(dict(start))  # A copy, as outer layers add headers.
        return await send(body)

    async def _answer(self, scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, collect)
        return messages
