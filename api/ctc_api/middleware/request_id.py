"""An id and a line in the log for each request, and a problem for whatever it raises."""

import logging
import secrets
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_api import problems
from ctc_api.middleware.hang_ups import HungUp
from ctc_store import logs

log = logging.getLogger(__name__)


class Tracing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        id, start, started = secrets.token_hex(8), time.perf_counter(), False

        async def send_traced(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message = {**message, "headers": [*message["headers"], (b"x-request-id", id.encode())]}
                with logs.bound(status=message["status"], seconds=round(time.perf_counter() - start, 4)):
                    log.info("Answered")
            await send(message)

        with logs.bound(request=id, method=scope["method"], path=scope["path"]):
            try:
                return await self._app(scope, receive, send_traced)
            except HungUp:
                if not started:
                    log.info("Dropped, as the client hung up")
                return None
            except Exception as error:
                if started:
                    raise  # The server then cuts the answer short, which is all that can be done.
                return await problems.of(error, id)(scope, receive, send_traced)
