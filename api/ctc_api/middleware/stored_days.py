"""The commonest read, one analysed day, answered without routing and with one query for many requests."""

import re

from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ctc_api.schemas.desk.catalogues import OneDay

_ONE_DAY = re.compile(r"/v1/classifications/([^/]+)/catalogue/([0-9-]{10})")


class StoredDays:
    """A day that has no type, and any request with a query, is left to the route."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        plain = "edition" in scope and scope["method"] == "GET" and not scope["query_string"]
        if plain and (asked := _ONE_DAY.fullmatch(scope["path"])):
            day = await scope["state"]["days"].get(asked.groups())
            if day and day["type"] is not None:
                body = OneDay(**day, classification=asked[1]).model_dump_json()
                return await Response(body, media_type="application/json")(scope, receive, send)
        return await self._app(scope, receive, send)
