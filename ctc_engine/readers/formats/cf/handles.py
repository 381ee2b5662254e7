"""Keeps the latest files open, because their maps are loaded a tile at a time and a member at a time."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from threading import RLock

from ctc_engine.readers.formats.cf.group import Group
from ctc_engine.readers.formats.cf.siblings import Siblings

Opener = Callable[[], AbstractContextManager[Group]]

ALONE = RLock()
"""Held around each use of NetCDF and HDF5 while values load. Neither library is thread-safe."""
_KEPT = 4


class _Handle(ExitStack):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self.group = self.enter_context(opener())
        self.users = 0


_shared: ContextVar[tuple[dict[Opener, _Handle], Siblings]] = ContextVar("handles")


@contextmanager
def shared() -> Iterator[None]:
    """Values can be loaded only inside this."""
    handles: dict[Opener, _Handle] = {}
    token = _shared.set((handles, Siblings()))
    try:
        yield
    finally:
        _shared.reset(token)
        with ALONE:
            for handle in handles.values():
                handle.close()


def siblings() -> Siblings:
    return _shared.get()[1]


@contextmanager
def group(opener: Opener) -> Iterator[Group]:
    handles = _shared.get()[0]
    with ALONE:
        handle = handles[opener] = handles.pop(opener) if opener in handles else _Handle(opener)
        handle.users += 1
        for idle in [older for older in list(handles)[:-_KEPT] if not handles[older].users]:
            handles.pop(idle).close()
    try:
        yield handle.group
    finally:
        with ALONE:
            handle.users -= 1
