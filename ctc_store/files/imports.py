"""Files that already lie on the server, under CTC_IMPORT_DIR."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath

from ctc_engine.errors import InputError
from ctc_store.text import UNSTORABLE, storable

_ZARR_MARKS = "zarr.json", ".zgroup", ".zmetadata"


def expand(root: Path | None, patterns: Sequence[str]) -> dict[Path, str]:
    """The real path of each file or Zarr folder that the globs match, with its name below the root."""
    if root is None:
        raise InputError("imports_disabled", "This server has no CTC_IMPORT_DIR. Upload, and give `files`.")
    found: dict[Path, str] = {}
    for pattern in patterns:
        for match in _matches(root, pattern):
            name = str(match.relative_to(root))
            if UNSTORABLE.search(name):
                raise InputError("invalid_path", f"The name of {storable(name)!r} is not UTF-8. Rename it.")
            with _reading(name):
                if not all(real.is_relative_to(root) for _, real in _reach(match, set())):
                    raise _outside(pattern)
            found.setdefault(match.resolve(), name)
    return found


def files_in(source: Path) -> list[Path]:
    """A file itself, or those of a folder, in a fixed order."""
    return [path for path, _ in _reach(source, set()) if path.is_file()]


def size(source: Path) -> int:
    with _reading(source.name):
        return sum(path.stat().st_size for path in files_in(source))


@contextmanager
def unchanging(sources: Mapping[Path, str]) -> Iterator[None]:
    """Refuse what was read within, if a file changed meanwhile. Its dates and its maps are read apart."""
    before = {path: _state(path) for path in sources}
    try:
        yield
    finally:  # After an error too, as a file that is being written looks damaged.
        for path, name in sources.items():
            if _state(path) != before[path]:
                raise InputError(
                    "source_changed",
                    f"{name!r} was changed or replaced while it was being read. Post it again.",
                )


def _state(source: Path) -> list[tuple[object, ...]] | None:
    """A copy can keep a file's size and its time of writing, but not the time of its inode's last change."""
    try:
        found = ((path, path.stat()) for path in files_in(source))
        return [(path, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in found]
    except OSError:
        return None


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Others own the folder, and may lock or remove what is in it."""
    try:
        yield
    except OSError as error:
        detail = f"{name!r} cannot be read: {error.strerror}. Check that it is in place, and its permissions."
        raise InputError("invalid_path", detail) from error


def _reach(path: Path, entered: set[Path]) -> Iterator[tuple[Path, Path]]:
    """A path and all below it, through links too, each with its real path."""
    real = Path(os.path.realpath(path))  # Unlike `resolve`, it does not raise on a loop of links.
    yield path, real
    if real not in entered and real.is_dir():
        entered.add(real)
        for child in sorted(path.iterdir()):
            yield from _reach(child, entered)


def _is_source(path: Path) -> bool:
    return path.is_file() or any((path / mark).is_file() for mark in _ZARR_MARKS)


def _matches(root: Path, pattern: str) -> list[Path]:
    glob = PurePath(pattern)
    if glob.is_absolute() or ".." in glob.parts:
        raise _outside(pattern)
    try:
        matches = sorted(path for path in root.glob(pattern) if _is_source(path)) if glob.parts else []
    except (ValueError, OSError) as error:
        raise InputError("invalid_path", f"{pattern!r} is not a usable glob. Try `folder/*.nc`.") from error
    if not matches:
        raise InputError(
            "no_matching_files", f"No file or Zarr folder in CTC_IMPORT_DIR matches {pattern!r}."
        )
    return matches


def _outside(pattern: str) -> InputError:
    return InputError(
        "path_outside_import_dir",
        f"{pattern!r} leads out of the import folder. Give a relative path, without `..` or outward links.",
    )
