"""The refusals that every reader makes alike."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.specs.dataset import Limits


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Put the file's name before any refusal raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(error.code, f"{file}: {error.detail}") from error.__cause__


@contextmanager
def as_damage(*signs: type[Exception], what: str = "It") -> Iterator[None]:
    """Refuse the file if its library raises one of these. Their messages show the path, and say little more.

    It belongs around calls into the library alone, so that a fault of ours is never laid on a file.
    """
    try:
        yield
    except InputError:
        raise
    except signs as error:
        raise InputError("unreadable_file", f"{what} is truncated or damaged. Download it again.") from error


def require_files(sources: Sequence[Source]) -> None:
    if not sources:
        raise InputError("no_files", "There are no files to read. Give at least one.")


def require_within(limits: Limits, name: str, amount: int, what: str) -> None:
    """`what` is a sentence with a place for the amount."""
    if amount > (allowed := getattr(limits, name)):
        raise InputError(
            "limit_exceeded",
            f"{what.format(f'{amount:,}')}, and the limit `{name}` is {allowed:,}. "
            "Give fewer or smaller files, narrow `region` or `period`, or raise the limit.",
        )


def require_unread(options: Collection[str]) -> None:
    """Refuse these options of reading, which came with data that has been read."""
    if options:
        raise InputError(
            "already_read", f"The data has been read, so {', '.join(options)} can no longer apply."
        )
