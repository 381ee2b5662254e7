"""Who may ask what. It is decided from the headers, before a body, an alias or a kept answer is read."""

import base64
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_api.access import origins, publishers
from ctc_api.access.keyring import Key, Keyring
from ctc_api.access.refusals import Unauthorized, read_only
from ctc_store import logs
from ctc_store.settings import Settings

_PROBES = "/healthz", "/readyz"
_READING = "GET", "HEAD"


class Access:
    """Only a server that listens on `loopback`, has no public address and never had a key asks for none."""

    def __init__(self, app: ASGIApp, settings: Settings, loopback: bool) -> None:
        self._app, self._loopback = app, loopback and not settings.public_url
        self._sites = settings.public_origin, settings.cors_origins.split()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in _PROBES:
            return await self._app(scope, receive, send)
        headers, writes = Headers(scope=scope), scope.get("method") not in _READING
        origins.refuse_other_sites(headers, writes, *self._sites)
        keyring: Keyring = scope["state"]["keyring"]
        if self._loopback and await keyring.is_empty():
            origins.refuse_proxies(scope, headers)
            origins.refuse_other_hosts(headers)
            return await self._app(scope, receive, send)
        key = await keyring.find(_secret(headers))
        if key.scope == "publish":
            await publishers.admit(key, scope)
        elif writes and key.scope != "write":
            raise read_only()
        with logs.bound(key=key.id):
            answer = self._write if writes else self._read
            return await answer(keyring, key, {**scope, "auth": key}, receive, send)

    async def _write(self, keyring: Keyring, key: Key, scope: Scope, receive: Receive, send: Send) -> None:
        """The key must last until the body has arrived. The change then runs to its end."""

        async def receive_checked() -> Message:
            message = await receive()
            if message["type"] == "http.request":
                await keyring.confirm(key)
            return message

        await self._app(scope, receive_checked, send)

    async def _read(self, keyring: Keyring, key: Key, scope: Scope, receive: Receive, send: Send) -> None:
        """A wait or a stream ends with its key. Any other answer that has begun is sent whole."""
        started = whole = False

        async def send_noted(message: Message) -> None:
            nonlocal started, whole
            if message["type"] == "http.response.start":
                started = True
                whole = "text/event-stream" not in Headers(raw=message["headers"]).get("content-type", "")
            await send(message)

        with keyring.while_working(key, spared=lambda: whole) as block:
            await self._app(scope, receive, send_noted)
        if block.cancelled_caught:
            if not started:
                await keyring.confirm(key)  # Which refuses it.
            await send({"type": "http.response.body"})


def _secret(headers: Headers) -> str:
    match headers.get("authorization", "").split():
        case [scheme, secret] if scheme.lower() == "bearer":
            return secret
        case [scheme, encoded] if scheme.lower() == "basic":
            try:
                return base64.b64decode(encoded).decode().partition(":")[2]
            except ValueError:
                pass
    raise Unauthorized(
        "key_required", "Send `Authorization: Bearer KEY`, or HTTP Basic with the key as the password."
    )


def describe(document: dict[str, Any]) -> dict[str, Any]:
    """Add the above to an OpenAPI document."""
    schemes = {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")}
    document["components"]["securitySchemes"] = schemes
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if path in _PROBES else [{scheme: []} for scheme in schemes]
    return document
