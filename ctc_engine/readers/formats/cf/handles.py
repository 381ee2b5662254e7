"""Keeps the latest file open, because an ensemble's members are loaded from it one after another."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar

from ctc_engine.readers.formats.cf.group import Group

Opener = Callable[[], AbstractContextManager[Group]]


class _Latest(ExitStack):
    opened: tuple[Opener, Group] | None = None


_latest: ContextVar[_Latest] = ContextVar("latest")


@contextmanager
def shared() -> Iterator[None]:
    """Values can be loaded only inside this."""
    with _Latest() as latest:
        token = _latest.set(latest)
        try:
            yield
        finally:
            _latest.reset(token)


def group(opener: Opener) -> Group:
    """It stays open until another is asked for."""
    latest = _latest.get()
    if latest.opened is None or latest.opened[0] is not opener:
        latest.opened = None
        latest.close()
        latest.opened = opener, latest.enter_context(opener())
    return latest.opened[1]
