"""Turns a template into a page."""

import json
import shlex
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple, Self

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute

from ctc_api.bulk.bodies import Content
from ctc_api.pages.naming import titles_for
from ctc_engine.text.figures import CLASSIFICATION_FIGURES, EVALUATION_FIGURES, RUN_FIGURES, SKILL_FIGURES
from ctc_engine.text.templating import templates_of
from ctc_store.records import editions

_HEADERS = {
    # Users' names are in these pages, so nothing inline may run, and nothing may come from elsewhere.
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


_TEMPLATES = templates_of(__package__)
_TEMPLATES.globals |= {
    "classification_figures": CLASSIFICATION_FIGURES,
    "study_figures": EVALUATION_FIGURES,
    "run_figures": RUN_FIGURES,
    "skill_figures": SKILL_FIGURES,
}
_TEMPLATES.filters |= {
    "json": partial(json.dumps, ensure_ascii=False),
    "minute": editions.minute,
    "shell": shlex.quote,
}


class Visit(NamedTuple):
    """What a page shows of the request for it."""

    root: str
    server: str
    keyed: bool
    may_write: bool

    @classmethod
    def of(cls, request: Request) -> Self:
        root, server = request.scope.get("root_path", ""), str(request.base_url).rstrip("/")
        key = request.scope.get("auth")
        return cls(root, server, "authorization" in request.headers, key is None or key.scope == "write")

    def render(self, template: str, **content: Any) -> Content:
        page = _TEMPLATES.get_template(template).render(
            **self._asdict(), titles=titles_for(content), **content
        )
        return Content([page.encode()], "text/html", _HEADERS)


class PageRoute(APIRoute):
    """Whatever it refuses is a page, where the API would answer with a problem."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            request.state.is_page = True
            try:
                return await handle(request)
            except RequestValidationError:
                raise HTTPException(404) from None

        return answer
