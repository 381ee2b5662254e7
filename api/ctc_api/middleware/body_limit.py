"""Refuses, before any route parses it, a body that is too large or repeats a key, and unstorable text."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

from pydantic import ByteSize
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_engine.errors import InputError
from ctc_store.errors import TooLarge
from ctc_store.text import UNSTORABLE

_UPLOADS = "/v1/files"


async def chunks_within(request: Request, limit: int, too_large: TooLarge) -> AsyncIterator[bytes]:
    """The body. One that declares too great a length is refused unread."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > limit:
            raise too_large
        yield chunk


class Screening:
    """FastAPI's own limit on bodies answers in plain text, where we owe a problem."""

    def __init__(self, app: ASGIApp, limit: ByteSize) -> None:
        self._app, self._limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise InputError("invalid_request", "The URL holds a NUL, which no id or name can. Remove it.")
        if scope["method"] not in ("POST", "PUT", "PATCH") or scope["path"] == _UPLOADS:
            return await self._app(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": await self._spec(Request(scope, receive))}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)

    async def _spec(self, request: Request) -> bytes:
        too_large = TooLarge(
            "spec_too_large",
            f"A spec may hold {self._limit.human_readable()}. "
            f"Send data to {_UPLOADS}, or raise CTC_MAX_SPEC_BYTES.",
        )
        body = b"".join([chunk async for chunk in chunks_within(request, self._limit, too_large)])
        fault = None
        with suppress(ValueError, RecursionError):  # The route says what is wrong with such a body.
            fault = next(_faults(json.loads(body, object_pairs_hook=tuple), "body"), None)
        if fault:
            raise InputError("invalid_request", fault)
        return body


def _faults(given: object, where: str) -> Iterator[str]:
    """An object is a tuple of its pairs. A dict would drop a repeated key, such as a merge's group."""
    if isinstance(given, str) and UNSTORABLE.search(given):
        yield f"{where}: holds a NUL or half a character; remove it."
    elif isinstance(given, tuple | list):
        seen = set()
        for key, part in given if isinstance(given, tuple) else enumerate(given):
            yield from _faults(key, where)
            inner = f"{where[:200]}.{key}"
            if key in seen:
                yield f"{inner[:400]}: is given twice; give it once."
            seen.add(key)
            yield from _faults(part, inner)
