"""Stops working for a client that has gone."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from starlette.types import ASGIApp, Receive, Scope, Send


class HungUp(Exception):
    """Nobody is left to answer."""


@contextmanager
def while_connected(receive: Receive) -> Iterator[None]:
    """Cancel the block if the client hangs up. What is left of the request's body is discarded."""

    async def listen() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        block.cancel()

    with anyio.CancelScope() as block:
        listener = asyncio.create_task(listen())
        try:
            yield
        finally:
            listener.cancel()
    if block.cancelled_caught:
        raise HungUp


class Dropping:
    """Only reads are dropped. A change runs to its end."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET":
            return await self._app(scope, receive, send)
        with while_connected(receive):
            return await self._app(scope, receive, send)
