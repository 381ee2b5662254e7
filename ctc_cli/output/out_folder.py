"""The folder that `--out` names, held by one run from before its work until its results are in place."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ctc_cli.output.ownership import Ownership
from ctc_cli.output.swap import Swap
from ctc_engine.errors import InputError


@contextmanager
def claimed(out: Path, names: Iterable[str], inputs: Iterable[Path], kind: str) -> Iterator[Swap]:
    """Refuse at once unless a run can write these files. One that fails leaves the folder as it was.

    A run takes the place only of results of its own `kind`, so that typing days never costs a model.
    """
    ownership = Ownership(out, inputs, kind)
    with ExitStack() as stack:
        with _explained(out):
            stack.enter_context(_made(out))
            stack.enter_context(_locked(out))
            _clear_up(ownership)  # After a run that was killed.
            ownership.require(names)
            stack.callback(_clear_up, ownership)
            swap = Swap.begin(ownership)
        yield swap


@contextmanager
def writing(swap: Swap) -> Iterator[Path]:
    """Give an empty folder for the results, and then put them all in place."""
    with _explained(swap.ownership.folder):
        swap.new.mkdir()
        yield swap.new
        swap.commit()


def _clear_up(ownership: Ownership) -> None:
    for swap in Swap.unfinished(ownership):
        try:
            swap.close()
        except OSError as error:
            raise InputError(
                "cannot_write",
                f"The earlier results cannot be put back from {swap.old}: {error.strerror}. "
                "They are kept there, and the next run tries again.",
            ) from error


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        detail = f"Cannot write to {out}: {error.strerror}. Put that right, or choose another --out."
        raise InputError("cannot_write", detail) from error


@contextmanager
def _made(out: Path) -> Iterator[None]:
    missing = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        if missing:
            out.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """The lock is on the folder itself and ends with the process, so it is never left behind."""
    descriptor = os.open(out, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            detail = f"Another run is writing to {out}. Wait for it, or choose another --out."
            raise InputError("folder_in_use", detail) from None
        except OSError:
            pass  # Some cluster file systems have no locks, and must still take results.
        yield
    finally:
        os.close(descriptor)
