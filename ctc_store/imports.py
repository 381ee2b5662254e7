"""Files that already lie on the server, under CTC_IMPORT_DIR."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from ctc_engine.errors import InputError


def expand(root: Path | None, patterns: Sequence[str]) -> dict[Path, str]:
    """The real path of each file that the globs match, with its name below the root."""
    if root is None:
        raise InputError("imports_disabled", "This server has no CTC_IMPORT_DIR. Upload, and give `files`.")
    found: dict[Path, str] = {}
    for pattern in patterns:
        for match in _matches(root, pattern):
            path = match.resolve()
            if not path.is_relative_to(root):
                raise _outside(pattern)
            found.setdefault(path, str(match.relative_to(root)))
    return found


def _matches(root: Path, pattern: str) -> list[Path]:
    glob = PurePath(pattern)
    if glob.is_absolute() or ".." in glob.parts:
        raise _outside(pattern)
    try:
        matches = sorted(path for path in root.glob(pattern) if path.is_file()) if glob.parts else []
    except (ValueError, OSError) as error:
        raise InputError("invalid_path", f"{pattern!r} is not a usable glob. Try `folder/*.nc`.") from error
    if not matches:
        raise InputError("no_matching_files", f"No file in the import folder matches {pattern!r}.")
    return matches


def _outside(pattern: str) -> InputError:
    return InputError(
        "path_outside_import_dir",
        f"{pattern!r} leads out of the import folder. Give a relative path, without `..` or outward links.",
    )
