"""The parameters that many routes take."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query as QueryInfo
from fastapi.routing import APIRoute
from pydantic import AwareDatetime, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from ctc_api.bulk.reader import Reader
from ctc_api.figures.gallery import Gallery
from ctc_api.jobs.watcher import Watcher
from ctc_api.schemas.text import KEY_PATTERN
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Date, Period
from ctc_engine.specs.methods import MAX_TYPES
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.payloads.forms import ID_PATTERN, WORD_PATTERN
from ctc_store.store import Store


# These are coroutines only so that FastAPI does not send them to a thread.
async def _store(request: Request) -> Store:
    return request.state.store


async def _watcher(request: Request) -> Watcher:
    return request.state.watcher


async def _gallery(request: Request) -> Gallery:
    return request.state.gallery


async def _reader(request: Request) -> Reader:
    return request.state.reader


def _time(given: object, parse: ValidatorFunctionWrapHandler) -> datetime:
    # Without its dash, pydantic would take 20260131 for seconds since 1970.
    if re.match("[0-9]{4}-", str(given)):
        with suppress(ValidationError):
            return parse(given)
    raise ValueError("give a time and its zone, such as 2026-01-31T06:00:00Z; in a URL, write + as %2B")


async def _as_of(
    as_of: Annotated[
        Annotated[AwareDatetime, WrapValidator(_time)] | None,
        Query(description="Show what was known then, such as 2026-01-31T06:00:00Z."),
    ] = None,
) -> float | None:
    return as_of.timestamp() if as_of else None


async def _period(
    start: Annotated[Date | None, Query(description="The first day.")] = None,
    end: Annotated[Date | None, Query(description="The last day, which is included.")] = None,
) -> Period:
    if start and end and start > end:
        raise InputError("invalid_request", "`start` is after `end`. Swap them.")
    return Period(start=start, end=end)


def query_names(route: APIRoute) -> set[str]:
    declared = get_flat_params(route.dependant)
    return {parameter.alias for parameter in declared if isinstance(parameter.field_info, QueryInfo)}


async def refuse_unknown_query(request: Request) -> None:
    """And a repeated parameter, of which FastAPI would take the last."""
    if not request.query_params:
        return
    known = query_names(request.scope["route"])
    for name in request.query_params:
        if name not in known:
            takes = ", ".join(sorted(known)) or "none"
            raise InputError("invalid_request", f"Unknown query parameter {name!r}. This takes {takes}.")
        if len(request.query_params.getlist(name)) > 1:
            raise InputError("invalid_request", f"The query has {name!r} more than once. Give one value.")


TheStore = Annotated[Store, Depends(_store)]
TheWatcher = Annotated[Watcher, Depends(_watcher)]
TheGallery = Annotated[Gallery, Depends(_gallery)]
TheReader = Annotated[Reader, Depends(_reader)]
TypeNumber = Annotated[int, Path(ge=1, le=MAX_TYPES)]
PathId = Annotated[str, Path(pattern=ID_PATTERN)]
Wait = Annotated[float, Query(ge=0, le=3600, description="Seconds to hold the answer until the job ends.")]
Cursor = Annotated[str | None, Query(pattern=CURSOR_PATTERN, description="`next` from the page before.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
ThePeriod = Annotated[Period, Depends(_period)]
AsOf = Annotated[float | None, Depends(_as_of)]
OneSystem = Annotated[str | None, Query(pattern=WORD_PATTERN, description="Only this system's forecasts.")]
PAGE_SIZE = 100
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern=KEY_PATTERN,
        description="Repeating a request with the same key gives what the first one made.",
    ),
]
