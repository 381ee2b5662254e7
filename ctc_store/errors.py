"""The ways in which the store refuses. Each has a stable `code` and a `detail`, as the engine's error has."""

import errno

from ctc_engine.errors import InputError


class NotFound(InputError):
    def __init__(self, kind: str, id: str, remedy: str = "Check the id; it may have been deleted.") -> None:
        super().__init__("not_found", f"There is no {kind} {id!r}. {remedy}")


class Conflict(InputError):
    """The request is sound, but not in the present state."""


class TooLarge(InputError):
    """The request is past a limit on size."""


class SetupError(Exception):
    """The service cannot start as it is configured. The message gives the remedy."""


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
