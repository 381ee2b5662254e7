"""Connections to Postgres that give up on a server which has frozen.

Its machine still acknowledges every packet, so TCP notices nothing, and a time limit would also end slow
work. So whoever has waited a while tries a fresh connection, and waits on if that is answered.
"""

import math
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.errors import ConnectionTimeout
from sqlalchemy import URL, Engine, create_engine, event

# The last three are for a machine that vanishes, which would hold its callers for many minutes.
_TIMEOUTS = {"connect_timeout": 3, "keepalives_idle": 5, "keepalives_interval": 2, "tcp_user_timeout": 15_000}
_PATIENCE = 1.0
"""Seconds for which silence is normal, and for which one look at the server holds for all its callers."""


def engine_for(url: URL) -> Engine:
    engine = create_engine(url, pool_pre_ping=True, connect_args=_TIMEOUTS)
    arguments, options = engine.dialect.create_connect_args(url)
    server = _Server(*arguments, **{**options, **_TIMEOUTS})
    event.listen(engine, "do_connect", lambda *_: server.connect())
    return engine


class _Server:
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._arguments, self._options = arguments, options
        self._turn = threading.Lock()
        self._answered_at = self._silent_at = -math.inf

    def connect(self) -> "_Connection":
        if self._was_silent:
            raise ConnectionTimeout("the server does not answer")
        try:
            connection = _Connection.connect(*self._arguments, **self._options)
        except ConnectionTimeout:
            self._silent_at = time.monotonic()
            raise
        connection.server = self
        return connection

    def is_frozen(self) -> bool:
        with self._turn:
            if time.monotonic() > self._answered_at + _PATIENCE:
                with suppress(psycopg.OperationalError):  # A refusal is an answer too.
                    self.connect().close()
                self._answered_at = -math.inf if self._was_silent else time.monotonic()
            return self._was_silent

    @property
    def _was_silent(self) -> bool:
        return time.monotonic() < self._silent_at + _PATIENCE


class _Connection(psycopg.Connection[Any]):
    server: _Server

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        """All of psycopg's waiting for the server passes through here, and wakes ten times a second."""
        return super().wait(self._watched(gen), *arguments, **options)

    def _watched(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        try:
            wanted, heard_at = next(steps), time.monotonic()
            while True:
                ready = yield wanted
                if not ready and time.monotonic() > heard_at + _PATIENCE and self.server.is_frozen():
                    self.pgconn.finish()
                    raise psycopg.OperationalError("the server does not answer")
                wanted, heard_at = steps.send(ready), time.monotonic() if ready else heard_at
        except StopIteration as end:
            return end.value
