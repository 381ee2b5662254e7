"""Writing a file so that a failure leaves the earlier one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a draft to write, which takes the place of `path` once it is complete and on the disk."""
    asked = Path(path).expanduser()
    if asked.exists() and not asked.is_file():
        yield asked  # A pipe or a device must stay what it is.
        return
    target = Path(os.path.realpath(asked))  # A link goes on pointing to the file.
    if not target.parent.exists():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {target.parent}. Make it first.")
    draft = target.with_name(f".ctc-{token_hex(8)}.draft")
    try:
        # A rename would ignore that the file is write-protected.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        draft.touch(exist_ok=False)
        with _telling_a_full_disk(draft):
            yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno is None:  # One of our own, which names its file.
            raise
        raise OSError(error.errno, error.strerror, str(asked)) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _telling_a_full_disk(draft: Path) -> Iterator[None]:
    """netCDF calls a full disk "Permission denied" or "HDF error"."""
    try:
        yield
    except (PermissionError, RuntimeError) as error:
        if shutil.disk_usage(draft.parent).free < 2**20:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        raise OSError(errno.EIO, str(error)) from error
