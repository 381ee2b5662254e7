"""Exchanging a folder's results for new ones, all or none.

A run works in a hidden folder among the results, so that every step is a rename and needs no space. It
writes its files and their manifest to `new`, moves the earlier results to `old`, and moves its own into
place. The manifest goes last: while that is still in `new`, the swap has not happened and can be undone.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Self

from ctc_cli.output import manifest
from ctc_cli.output.ownership import Ownership

_PREFIX = ".ctc-unfinished-"


@dataclass(frozen=True)
class Swap:
    ownership: Ownership
    work: Path

    @classmethod
    def begin(cls, ownership: Ownership) -> Self:
        swap = cls(ownership, ownership.folder / f"{_PREFIX}{token_hex(8)}")
        swap.work.mkdir()
        return swap

    @classmethod
    def unfinished(cls, ownership: Ownership) -> list[Self]:
        found = ownership.folder.glob(_PREFIX + "[0-9a-f]" * 16)
        return [cls(ownership, work) for work in found if not work.is_symlink()]

    @property
    def new(self) -> Path:
        return self.work / "new"

    @property
    def old(self) -> Path:
        return self.work / "old"

    def commit(self) -> None:
        folder = self.ownership.folder
        manifest.write(self.new, self.ownership.kind)
        names = manifest.read(self.new)
        self.ownership.require(names)  # The user may have saved something while the run worked.
        for name in self.ownership.ours(manifest.read(folder)):
            if name in names:
                shutil.copymode(folder / name, self.new / name)
            _move(name, folder, self.old)
        for name in *names, manifest.NAME:
            _move(name, self.new, folder)

    def close(self) -> None:
        """Undo the swap unless it is complete, and clear up. If this is cut short, it can be run again."""
        folder = self.ownership.folder
        if pending := manifest.read(self.new):
            for name in self.ownership.ours(pending):
                if not (self.new / name).exists():
                    _move(name, folder, self.new)
            for name in manifest.read(folder):
                if (self.old / name).exists() and not os.path.lexists(folder / name):
                    _move(name, self.old, folder)
            (self.new / manifest.NAME).unlink()
        for method in self.work.glob("*/*/"):
            with suppress(OSError):  # It stays unless it is empty.
                (folder / method.name).rmdir()
        shutil.rmtree(self.work, ignore_errors=True)


def _move(name: str, source: Path, target: Path) -> None:
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    (source / name).replace(target / name)
