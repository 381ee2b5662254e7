"""Aliases: names that work wherever a classification's id does."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Response

from ctc_api.bulk.listing import Listing
from ctc_api.parameters import PAGE_SIZE, Cursor, Limit, TheReader, TheStore
from ctc_api.schemas.answers import Page
from ctc_api.schemas.desk.aliases import Alias, AliasHistory, AliasRequest
from ctc_engine.errors import InputError
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.records import aliases

router = APIRouter(prefix="/aliases", tags=["aliases"])
AliasName = Annotated[str, Path(pattern=WORD_PATTERN)]


@router.put("/{name}")
def put_alias(store: TheStore, name: AliasName, body: AliasRequest) -> Alias:
    """Make it, or move it. A move to a matched refit takes the published days and the forecasts along.

    Any move that changes what the numbers mean is refused, unless forced.
    """
    if name.startswith("classification_"):
        raise InputError("invalid_request", "Ids start with `classification_`. Choose another name.")
    put = partial(aliases.put, name=name, reference=body.classification, force=body.force)
    alias = store.database.write_racing(put)
    store.broker.dispatch()
    return Alias.of(alias)


@router.get("", response_model=Page[Alias])
async def list_aliases(reader: TheReader, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Response:
    """Newest first."""
    return await reader.respond(Listing(Alias, aliases.every, (), cursor, limit))


@router.get("/{name}")
def get_alias(store: TheStore, name: AliasName) -> Alias:
    with store.database.read() as connection:
        return Alias.of(aliases.get(connection, name))


@router.get("/{name}/history")
def get_alias_history(store: TheStore, name: AliasName) -> AliasHistory:
    """Each classification that it has named, oldest first."""
    with store.database.read() as connection:
        moves = aliases.history(connection, aliases.get(connection, name).id)
    return AliasHistory.model_validate({"name": name, "items": [move._asdict() for move in moves]})


@router.delete("/{name}", status_code=204)
def delete_alias(store: TheStore, name: AliasName) -> None:
    """Its history goes with it. The classification stays."""
    with store.database.write() as connection:
        aliases.remove(connection, name)
