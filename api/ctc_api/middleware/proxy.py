"""Serving at another address than the one that we listen on, which may have a path of its own."""

from starlette.datastructures import URL
from starlette.types import ASGIApp, Receive, Scope, Send


class Unprefixed:
    """The layers see paths from `/v1` on, whether or not the proxy has taken the prefix off."""

    def __init__(self, app: ASGIApp, public: URL) -> None:
        self._app, self._prefix = app, public.path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope.get('path')}/".startswith(f"{self._prefix}/"):
            path = scope["path"].removeprefix(self._prefix) or "/"
            scope = {**scope, "path": path, "raw_path": scope["raw_path"].removeprefix(self._prefix.encode())}
        return await self._app({**scope, "prefix": self._prefix}, receive, send)


class Public:
    """The routes see the request as its client made it, so links and redirects lead through the proxy."""

    def __init__(self, app: ASGIApp, public: URL) -> None:
        self._app, self._public = app, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            public = self._public
            headers = [pair for pair in scope["headers"] if pair[0] != b"host"]
            scope = {
                **scope,
                "scheme": public.scheme,
                "headers": [(b"host", public.netloc.encode()), *headers],
                "root_path": public.path,
                "path": public.path + scope["path"],
            }
        return await self._app(scope, receive, send)
