"""An ETag for every whole answer to a GET, and 304 for a client that has it already."""

import hashlib

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_api.bulk.bodies import tag


class Tagging:
    """The tag is a hash of the content, so it cannot be stale and all processes agree on it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET":
            return await self._app(scope, receive, send)
        held: list[Message] = []

        async def send_tagged(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Cache-Control", "no-cache")  # A client may keep it, but must ask again.
                # A file or a weighed answer brings its own tag, and a stream has no length.
                if message["status"] == 200 and "content-length" in headers and "etag" not in headers:
                    held.append(message)
                    return
            elif held:
                start = held.pop()
                MutableHeaders(scope=start)["ETag"] = tag(hashlib.sha256(message["body"]).hexdigest())
                await send(start)
            await send(message)

        return await self._app(scope, receive, send_tagged)


class NotModified:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).getlist("if-none-match") if scope.get("method") == "GET" else []
        if not given:
            return await self._app(scope, receive, send)
        tags = {one.strip().removeprefix("W/") for one in ",".join(given).split(",")}
        answered = False

        async def send_if_changed(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start" and message["status"] == 200:
                own = Headers(scope=message).get("etag")
                if own and tags & {own, "*"}:
                    answered = True
                    headers = [pair for pair in message["headers"] if not pair[0].startswith(b"content-")]
                    await send({**message, "status": 304, "headers": headers})
                    await send({"type": "http.response.body"})
            if not answered:
                await send(message)

        return await self._app(scope, receive, send_if_changed)
