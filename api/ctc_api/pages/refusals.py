"""A refusal as a page. It stands alone, since whoever has no key gets no style sheet either."""

import hashlib
from base64 import b64encode
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from fastapi import Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import Headers
from starlette.types import Scope

from ctc_engine.text.templating import templates_of

_TEMPLATE = templates_of(__package__).get_template("refusal.html")
_STATIC = Path(__file__).with_name("static")
_STYLE, _ICON = ((_STATIC / name).read_text("utf-8") for name in ("pages.css", "icon.svg"))
_STYLE_HASH = b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; img-src data:; style-src 'sha256-{_STYLE_HASH}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_browsing(scope: Scope) -> bool:
    """Whether it reached a page's route, or asks for HTML. Under `/v1` neither counts."""
    path = scope["path"].removeprefix(scope.get("root_path", ""))
    wanted = "is_page" in scope.get("state", ()) or "text/html" in Headers(scope=scope).get("accept", "")
    return wanted and not f"{path}/".startswith("/v1/")


def page(scope: Scope, status: int, code: str, detail: str, headers: Mapping[str, str]) -> Response:
    content = _TEMPLATE.render(
        root=scope.get("prefix", ""),
        style=_STYLE,
        icon=_ICON,
        status=HTTPStatus(status),
        code=code,
        detail=detail,
    )
    return HTMLResponse(content, status, {**headers, **_HEADERS})
