"""The commonest read, one analysed day, answered without routing and with one query for many requests."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from fastapi import Response
from sqlalchemy import Connection, Select, bindparam, or_, select
from starlette.types import ASGIApp, Receive, Scope, Send

from api.schemas import OneDay
from ctc_store.catalogues import _STORED, Day, _as_day
from ctc_store.tables import days

_ONE_DAY = re.compile(r"/v1/classifications/([^/]+)/catalogue/([0-9-]{10})")
_AT_ONCE = 32


@cache
def _query(count: int) -> Select[Any]:
    # Not a tuple's IN, for which SQLite would scan the table.
    pairs = (
        (days.c.classification == bindparam(f"id{n}")) & (days.c.date == bindparam(f"date{n}"))
        for n in range(count)
    )
    return select(days.c.classification, *days.c[_STORED]).where(or_(*pairs)).order_by(days.c.revision)


def read_days(connection: Connection, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], Day]:
    """The revision in force of each stored day, by classification and date."""
    pairs = list(wanted)
    found: dict[tuple[str, str], Day] = {}
    for start in range(0, len(pairs), _AT_ONCE):
        some = pairs[start : start + _AT_ONCE]
        ids = {f"id{n}": id for n, (id, _) in enumerate(some)}
        dates = {f"date{n}": date for n, (_, date) in enumerate(some)}
        rows = connection.execute(_query(len(some)), ids | dates)
        found |= {(row.classification, row.date): _as_day(row[1:]) for row in rows}
    return found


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
