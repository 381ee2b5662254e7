"""The ways in which the store refuses. Each has a stable `code` and a `detail`, as the engine's error has."""

import errno
import sqlite3

from ctc_engine.errors import InputError

_POSTGRES_DISK_FULL = "53100"


class NotFound(InputError):
    def __init__(self, kind: str, id: str, remedy: str = "Check the id; it may have been deleted.") -> None:
        super().__init__("not_found", f"There is no {kind} {id!r}. {remedy}")


class Conflict(InputError):
    """The request is sound, but not in the present state."""


class Gone(InputError):
    """The database has the resource, and the data folder lacks its files."""

    def __init__(self, id: str) -> None:
        remedy = "Restore them from a backup or with `ctc set-aside restore`, or make it again."
        super().__init__("files_gone", f"The files of {id} are gone from the data folder. {remedy}")


class TooLarge(InputError):
    """The request is past a limit on size."""


class Busy(InputError):
    """Too many jobs are waiting."""


class SetupError(Exception):
    """The service cannot start as it is configured. The message gives the remedy."""


def is_disk_full(error: Exception) -> bool:
    """Of the data volume, or of either database."""
    cause = getattr(error, "orig", error)
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
    )
