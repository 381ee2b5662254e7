"""Which files in a folder a run may replace or remove: those that a run wrote, and nobody has touched."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ctc_cli.output import manifest
from ctc_cli.output.manifest import Manifest
from ctc_engine.errors import InputError


class Ownership:
    def __init__(self, folder: Path, inputs: Iterable[Path], kind: str) -> None:
        self.folder, self.kind = folder, kind
        self._inputs = {_identity(path) for path in inputs if path.exists()}

    def ours(self, listed: Manifest) -> list[str]:
        """The listed files that are there, and free to go."""
        there = (name for name in listed if (self.folder / name).is_file())
        return [name for name in there if not self._objection(name, listed)]

    def require(self, names: Iterable[str]) -> None:
        """Refuse unless each of these names is unused, or a file of ours."""
        listed, obstacles = manifest.read(self.folder), defaultdict(list)
        if listed and (kind := manifest.kind(self.folder)) != self.kind and self.ours(listed):
            raise InputError(
                "files_in_the_way",
                f"{self.folder.absolute()} holds the results of an earlier {kind}, "
                f"which this {self.kind} would remove. Choose another --out.",
            )
        for name in names:
            if objection := self._objection(name, listed):
                obstacles[objection].append(name)
        if obstacles:
            named = "; ".join(f"{', '.join(names)} ({objection})" for objection, names in obstacles.items())
            raise InputError(
                "files_in_the_way",
                f"Files in {self.folder.absolute()} are in the way: {named}. "
                "Move them, or choose another --out.",
            )

    def _objection(self, name: str, listed: Manifest) -> str | None:
        path = self.folder / name
        if path.parent != self.folder and os.path.lexists(path.parent):
            if path.parent.is_symlink() or not path.parent.is_dir():
                return "a link or a file stands in place of the folder"
            if not os.access(path.parent, os.W_OK | os.X_OK):
                return "in a write-protected folder"
        if not os.path.lexists(path):
            return None
        if path.exists() and _identity(path) in self._inputs:
            return "input of this run"
        mode = path.lstat().st_mode
        if name not in listed or not stat.S_ISREG(mode):
            return "not on record as written by ctc"
        if not mode & stat.S_IWUSR:
            return "write-protected"
        if manifest.checksum(path) != listed[name]:
            return "changed since it was written"
        return None


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file, whether by a symbolic link or a hard one."""
    status = path.stat()
    return status.st_dev, status.st_ino
