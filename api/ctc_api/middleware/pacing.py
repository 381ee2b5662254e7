"""Sends long bodies a piece at a time, so that neither the event loop nor a client's buffer is filled."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ctc_api.bulk.bodies import PIECE_BYTES, Packed, pieces
from ctc_api.middleware.hang_ups import while_connected


class Pacing:
    """Each round of the event loop sends one piece, however many clients are being sent one."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_paced(message: Message) -> None:
            body = message.get("body", b"")
            if not isinstance(body, Packed) and len(body) <= PIECE_BYTES:
                return await send(message)
            with while_connected(receive):
                for piece in pieces(body):
                    await send({**message, "body": piece, "more_body": True})
                    async with self._turn:
                        await asyncio.sleep(0)
            return await send({**message, "body": b""})

        return await self._app(scope, receive, send_paced)
