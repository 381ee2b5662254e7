"""Binds each request about a classification to one id and edition, whether it gave that id or an alias."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress

from pydantic import AwareDatetime, TypeAdapter, ValidationError
from sqlalchemy import Connection, bindparam, select, union_all
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_store.db.database import Database
from ctc_store.db.tables import aliases, resources
from ctc_store.payloads.forms import ID_PATTERN
from ctc_store.records.aliases import named_at
from ctc_store.records.editions import Edition

HEADER = "CTC-Classification"
_COLLECTION = "/v1/classifications/"
_ID = re.compile(ID_PATTERN)
_TIME = TypeAdapter(AwareDatetime)
_REFERENCES = bindparam("references", expanding=True, type_=resources.c.id.type)
_EDITION = resources.c.id, resources.c.edition
_EDITIONS = union_all(
    select(resources.c.id.label("reference"), *_EDITION).where(
        resources.c.id.in_(_REFERENCES), resources.c.kind == "classification"
    ),
    select(aliases.c.id, *_EDITION).join_from(aliases, resources).where(aliases.c.id.in_(_REFERENCES)),
)


def read_editions(connection: Connection, references: Collection[str]) -> dict[str, Edition]:
    """By id or alias."""
    rows = connection.execute(_EDITIONS, {"references": list(references)})
    return {reference: Edition(id, number) for reference, id, number in rows}


def _as_of(scope: Scope) -> float | None:
    if scope["method"] == "GET" and scope["query_string"]:
        with suppress(ValidationError):  # The route refuses it, and says why.
            return _TIME.validate_python(QueryParams(scope["query_string"]).get("as_of")).timestamp()
    return None


def _edition_at(database: Database, alias: str, as_of: float) -> Edition:
    """Of the classification that the alias named then. If that is gone, so is any answer."""
    with database.read() as connection:
        id = named_at(connection, alias, as_of) or alias
        return read_editions(connection, [id]).get(id, Edition(id, -1))


class Resolving:
    """Routes see only ids. `reference` keeps what the client wrote."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        root, collection, below = scope.get("path", "").partition(_COLLECTION)
        reference, slash, rest = below.partition("/")
        edition = _ID.fullmatch(reference) and await scope["state"]["editions"].get(reference)
        if not edition:
            return await self._app(scope, receive, send)
        if reference != edition.classification and (as_of := _as_of(scope)) is not None:
            edition = await asyncio.to_thread(_edition_at, scope["state"]["store"].database, reference, as_of)

        async def send_named(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(HEADER, edition.classification)
            await send(message)

        path = f"{root}{collection}{edition.classification}{slash}{rest}"
        return await self._app(
            {**scope, "path": path, "edition": edition, "reference": reference}, receive, send_named
        )
