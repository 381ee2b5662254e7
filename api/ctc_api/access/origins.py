"""Where a request comes from: which site's page, under which host name, and through what."""

import ipaddress
import re
from collections.abc import Collection
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_api.access.refusals import Forbidden
from ctc_api.middleware import alias

_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::[0-9]*)?")
_OF_A_PROXY = re.compile(r"forwarded|^via$|^x-original-|^x-envoy-|-(real|client|connecting)-ip$")

CORS: dict[str, Any] = {
    "allow_methods": ["*"],
    "allow_headers": ["Authorization", "Cache-Control", "Idempotency-Key", "If-None-Match", "Last-Event-ID"],
    "expose_headers": [
        alias.HEADER,
        "Content-Disposition",
        "ETag",
        "Location",
        "Retry-After",
        "X-Request-ID",
    ],
}
"""What a listed site's pages may send and see."""


class Unframed:
    """The API's own page can write, so no site may put it in a frame and steer a reader's clicks."""

    def __init__(self, app: ASGIApp, path: str) -> None:
        self._app, self._path = app, path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = "frame-ancestors 'none'"
            await send(message)

        await self._app(scope, receive, send_marked if scope.get("path") == self._path else send)


def refuse_other_sites(headers: Headers, writes: bool, own: str | None, listed: Collection[str]) -> None:
    """A browser sends its Basic password with any site's request, and reaches loopback for any site."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if site == "same-origin":  # The browser's own word, which holds behind a proxy that rewrites Host.
        return
    if origin in listed:
        if headers.get("authorization", "").lower().startswith("basic"):
            raise Forbidden(
                "foreign_origin",
                "Another site's page may not use the browser's password. Send `Authorization: Bearer KEY`.",
            )
        return
    foreign = origin not in (None, own) and headers["origin"].partition("://")[2] != headers.get("host")
    if foreign or (writes and site in ("cross-site", "same-site")):
        raise Forbidden(
            "foreign_origin",
            "A page of that site may not call ctc. Call it from a server, or list it in CTC_CORS_ORIGINS.",
        )


def refuse_proxies(scope: Scope, headers: Headers) -> None:
    """One on this machine looks like a local user. By default nginx adds no header, but speaks HTTP/1.0."""
    if scope.get("http_version") == "1.0" or any(map(_OF_A_PROXY.search, headers.keys())):
        raise Forbidden(
            "forwarded_request",
            "Without a key ctc answers no request that comes through a proxy, or in HTTP/1.0 as some "
            "proxies' do. `ctc keys create` makes one.",
        )


def refuse_other_hosts(headers: Headers) -> None:
    """Any other name may be one that a hostile page has pointed at this machine."""
    host = _HOST.fullmatch(headers.get("host", ""))
    if not (host and _is_loopback(host[1] or host[2])):
        raise Forbidden(
            "foreign_host", "Without a key ctc answers only as localhost. `ctc keys create` makes one."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
