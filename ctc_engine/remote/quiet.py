"""The libraries log whole addresses, headers and tokens. During our requests, and only then, they do not."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LOGGERS = (
    *("httpx", "httpcore.http11", "urllib3.connectionpool", "google.auth.transport.requests"),
    *("botocore.auth", "botocore.endpoint", "botocore.parsers", "botocore.utils"),
)
_may_log = ContextVar("may_log", default=True)

for _name in _LOGGERS:
    logging.getLogger(_name).addFilter(lambda _: _may_log.get())


@contextmanager
def quietly() -> Iterator[None]:
    token = _may_log.set(False)
    try:
        yield
    finally:
        _may_log.reset(token)
