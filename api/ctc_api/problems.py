"""Every error as an RFC 9457 problem, or for a browser as a page."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from ctc_api.access.refusals import Forbidden, Unauthorized
from ctc_api.figures.gallery import DrawingFailed
from ctc_api.pages import refusals
from ctc_api.schemas.text import described
from ctc_engine.errors import InputError
from ctc_store.db.database import is_outage
from ctc_store.errors import Busy, Conflict, Gone, NotFound, TooLarge, is_disk_full
from ctc_store.text import storable

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[type[InputError], int] = {
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    Gone: 410,
    TooLarge: 413,
    Busy: 429,
    DrawingFailed: 500,
}
_HEADERS = {
    401: {"WWW-Authenticate": 'Basic realm="ctc"'},  # Basic, so that a browser asks for the key.
    429: {"Retry-After": "30"},
    503: {"Retry-After": "5"},
}
log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="The cause and the remedy.")


class _Refusal(Response):
    """Who asked is known only once it is sent."""

    def __init__(self, found: Problem, headers: Mapping[str, str]) -> None:
        super().__init__(found.model_dump_json(), found.status, headers, MEDIA_TYPE)
        self._said = found.status, found.code, found.detail, headers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusals.is_browsing(scope):
            return await refusals.page(scope, *self._said)(scope, receive, send)
        return await super().__call__(scope, receive, send)


def problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # A detail may quote the request, whose JSON can hold halves of characters.
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=storable(detail))
    return _Refusal(body, headers or _HEADERS.get(status, {}))


def of(error: Exception, trace: str) -> Response:
    """The answer to whatever a route or a layer around it raised."""
    if isinstance(error, InputError):
        return problem(_STATUSES.get(type(error), 422), error.code, error.detail)
    if isinstance(error, ClientDisconnect):
        return problem(400, "incomplete_body", "The connection closed before the body ended. Send it again.")
    if is_disk_full(error):
        log.error("The disk is full")
        return problem(507, "disk_full", "The server's disk is full. Free some space and try again.")
    if is_outage(error):
        log.warning("The database is unavailable: %s", getattr(error, "orig", error))
        return problem(503, "database_unavailable", "The database does not answer. Try again.")
    log.error("The request failed", exc_info=error)
    return problem(500, "internal_error", f"A fault in ctc. Look for trace {trace} in its log.")


def install(app: FastAPI) -> None:
    """Replace FastAPI's own answers to errors."""
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_unrouted)
    # A default response also keeps FastAPI from describing a 422 of its own shape.
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    app.router.responses["default"] = {"description": "A problem", "content": content}


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):
        return problem(415, "unsupported_media_type", "Send JSON, with `Content-Type: application/json`.")
    return problem(422, "invalid_request", " ".join(map(_describe, error.errors()[:10])))


def _describe(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}."
    return described(fault["loc"][1:] or fault["loc"], fault)


async def _unrouted(request: Request, error: HTTPException) -> Response:
    if error.status_code == 404 and refusals.is_browsing(request.scope):
        return problem(404, "not_found", "There is no page at this address. Check that it was copied whole.")
    code = HTTPStatus(error.status_code).name.lower()
    detail = f"{request.method} {request.url.path}: {error.detail}. /docs lists the requests."
    return problem(error.status_code, code, detail, error.headers)
