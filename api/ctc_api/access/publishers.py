"""All that a `publish` key may do, which is what `ctc push` does. Any other request is refused."""

import asyncio
import re
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from sqlalchemy import Connection
from starlette.datastructures import QueryParams
from starlette.types import Scope

from ctc_api.access.keyring import Key
from ctc_api.access.refusals import Forbidden
from ctc_store.errors import NotFound
from ctc_store.records import resources, uploads
from ctc_store.store import Store

_SENDING = re.compile(r"POST /v1/classifications/([^/]+)/(?:assignments|forecasts)")
_CHECKING = re.compile(r"GET /v1/classifications/([^/]+)(?:/catalogue(?:/[^/]+)?|/runs/[^/]+/[^/]+)?")
_FOLLOWING = re.compile(r"(?:GET|DELETE) /v1/(assignment|forecast)s/(\w+)")
_RELEASING = re.compile(r"DELETE /v1/files/\w+")
_OF_THE_SERVER = "paths", "urls", "dataset"


async def admit(key: Key, scope: Scope) -> None:
    """By the method and the address."""
    asked, state = f"{scope['method']} {scope['path']}", scope["state"]
    if asked == "POST /v1/files":
        return
    if _RELEASING.fullmatch(asked) and "holder" in QueryParams(scope["query_string"]):
        return
    if found := _FOLLOWING.fullmatch(asked):
        await run_in_threadpool(_require_own, state["store"], key, *found.groups())
        return
    if found := _SENDING.fullmatch(asked) or _CHECKING.fullmatch(asked):
        editions = await asyncio.gather(*map(state["editions"].get, key.aliases))
        if found[1] in (*key.aliases, *(edition.classification for edition in editions if edition)):
            return
    raise _refusal(key, "Use one made with `--scope write` for anything else.")


def admit_job(connection: Connection, key: Key, body: BaseModel) -> None:
    """It must publish, and read only what this key has uploaded."""
    fields = list(_given(body.model_dump()))
    if ("publish", None) in fields:
        raise _refusal(key, "Set `publish`.")
    for name, value in fields:
        if value and name in _OF_THE_SERVER:
            raise _refusal(key, f"It cannot read `{name}`; upload the data.")
        if value and name == "files":
            uploads.require_sent(connection, value, key.id)


def own(key: Key | None, word: str | None) -> str | None:
    """A publisher's holders and idempotency keys are apart from everybody else's, which are printable."""
    return f"{key.id}\n{word}" if key and word else word


def _given(fields: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        yield from _given(value) if isinstance(value, dict) else [(name, value)]


def _require_own(store: Store, key: Key, kind: str, id: str) -> None:
    with store.database.read() as connection:
        if resources.get(connection, kind, id).publisher != key.id:
            raise NotFound(kind, id)


def _refusal(key: Key, remedy: str) -> Forbidden:
    return Forbidden("publish_only_key", f"This key may only publish to {', '.join(key.aliases)}. {remedy}")


async def _publisher(request: Request) -> Key | None:
    key = request.scope.get("auth")
    return key if key and key.scope == "publish" else None


Publisher = Annotated[Key | None, Depends(_publisher)]
"""The request's key, if it is a `publish` key."""
