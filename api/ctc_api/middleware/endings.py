"""`catalogue.csv` is `catalogue?format=csv`, and likewise for every route that takes a `format`."""

from collections.abc import Iterable

from fastapi.routing import APIRoute
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from ctc_api.downloads import MEDIA_TYPES
from ctc_api.parameters import query_names


class Endings:
    """It goes by the routes, as an alias or a system may end in `.csv` too."""

    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute]) -> None:
        self._app = app
        self._paths = [
            route.path_regex
            for route in routes
            if isinstance(route, APIRoute) and "format" in query_names(route)
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        stem, _, ending = scope.get("path", "").rpartition(".")
        if ending in MEDIA_TYPES and scope["method"] == "GET" and self._takes_format(stem):
            query = b"&".join(filter(None, (scope["query_string"], f"format={ending}".encode())))
            scope = {**scope, "path": stem, "query_string": query}
        return await self._app(scope, receive, send)

    def _takes_format(self, path: str) -> bool:
        return any(pattern.match(path.removeprefix("/v1")) for pattern in self._paths)
