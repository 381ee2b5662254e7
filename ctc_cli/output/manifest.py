"""The hidden record of what a run wrote to a folder: each file's name and checksum."""

import hashlib
import json
import re
from pathlib import Path

from ctc_engine.interface.writing import replacing

NAME = ".ctc-manifest.json"
CLASSIFICATION = "classification"
"""The kind of what `classify` and `study` write, and of a manifest that names none."""
_RESULT = re.compile(r"([\w-]+/)?\w+\.(csv|html|json|nc|pdf|png|svg)")

Manifest = dict[str, str]


def read(folder: Path) -> Manifest:
    """What is damaged, or names something that is no result inside the folder, vouches for nothing."""
    try:
        listed = json.loads((folder / NAME).read_bytes())["sha256"]
        return {name: digest for name, digest in listed.items() if _RESULT.fullmatch(name)}
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def kind(folder: Path) -> str:
    """Of the results that it lists. It must be there, and whole."""
    return str(json.loads((folder / NAME).read_bytes()).get("kind", CLASSIFICATION))


def write(folder: Path, kind: str) -> None:
    """List all that is in the folder."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    listed = {path.relative_to(folder).as_posix(): checksum(path) for path in files}
    if lost := [name for name in listed if not _RESULT.fullmatch(name)]:
        raise ValueError(f"{lost} would not be moved into place, as they are not named like results.")
    with replacing(folder / NAME) as draft:
        draft.write_text(json.dumps({"kind": kind, "sha256": listed}, indent=2))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
