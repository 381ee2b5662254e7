"""Who may ask what. It is decided from the headers, before a body, an alias or a kept answer is read."""

import base64
import ipaddress
import re
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ctc_api.access.keyring import Keyring
from ctc_engine.errors import InputError
from ctc_store import logs

_PROBES = "/healthz", "/readyz"
_READING = "GET", "HEAD"
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::[0-9]*)?")
_OF_A_PROXY = re.compile(r"forwarded|^via$|^x-original-|^x-envoy-|-(real|client|connecting)-ip$")


class Unauthorized(InputError):
    """The request has no key that works."""


class Forbidden(InputError):
    """Its key, or the place that it comes from, does not allow the request."""


class Access:
    """Only a server that listens on `loopback`, and has never had a key, asks for none."""

    def __init__(self, app: ASGIApp, loopback: bool) -> None:
        self._app, self._loopback = app, loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in _PROBES:
            return await self._app(scope, receive, send)
        headers, writes = Headers(scope=scope), scope.get("method") not in _READING
        _refuse_other_sites(headers, writes)
        keyring: Keyring = scope["state"]["keyring"]
        if self._loopback and await keyring.is_empty():
            _refuse_proxies(scope, headers)
            _refuse_other_hosts(headers)
            return await self._app(scope, receive, send)
        key = await keyring.find(_secret(headers))
        if key is None:
            raise Unauthorized("invalid_key", "The key is unknown or revoked. `ctc keys create` makes one.")
        if writes and key.scope != "write":
            raise Forbidden("read_only_key", "This key may only read. Use one made with `--scope write`.")
        with logs.bound(key=key.id):
            return await self._app(scope, receive, send)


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


def _refuse_other_sites(headers: Headers, writes: bool) -> None:
    """A browser sends its Basic password with any site's request, and reaches loopback for any site."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if site == "same-origin":  # The browser's own word, which holds behind a proxy that rewrites Host.
        return
    foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    if foreign or (writes and site in ("cross-site", "same-site")):
        raise Forbidden("foreign_origin", "Pages of other sites may not call ctc. Call it from a server.")


def _refuse_proxies(scope: Scope, headers: Headers) -> None:
    """One on this machine looks like a local user. By default nginx adds no header, but speaks HTTP/1.0."""
    if scope.get("http_version") == "1.0" or any(map(_OF_A_PROXY.search, headers.keys())):
        raise Forbidden(
            "forwarded_request",
            "Without a key ctc answers no request that comes through a proxy, or in HTTP/1.0 as some "
            "proxies' do. `ctc keys create` makes one.",
        )


def _refuse_other_hosts(headers: Headers) -> None:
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


def describe(document: dict[str, Any]) -> dict[str, Any]:
    """Add the above to an OpenAPI document."""
    schemes = {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")}
    document["components"]["securitySchemes"] = schemes
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if path in _PROBES else [{scheme: []} for scheme in schemes]
    return document
