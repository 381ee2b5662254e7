"""The data folder. A file there counts once a row names it, and no name is ever used twice."""

import os
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Select, select

from ctc_store.database import Database
from ctc_store.errors import SetupError
from ctc_store.tables import jobs, resources

UPLOADS, RESULTS, SCRATCH = "uploads", "results", "scratch"
_STALLED_UPLOAD_SECONDS = 3600
_FULL_BYTES = 2**20
_NAMED = select(resources.c.location)


def sync(top: Path) -> None:
    """Make a file, or a folder and all in it, survive a power cut."""
    for path in *top.rglob("*"), top, top.parent:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class Volume:
    def __init__(self, root: Path, database: Database) -> None:
        self.root = root
        self._database = database
        self._marker = root / "database-id"
        for folder in UPLOADS, RESULTS, SCRATCH:
            (root / folder).mkdir(parents=True, exist_ok=True)

    def check_mark(self, database_id: str) -> bool:
        """Whether it is marked. Another database's folder is refused: all its files would look orphaned."""
        if not self._marker.exists():
            return False
        if self._marker.read_text() != database_id:
            raise SetupError(
                f"{self.root} holds the files of another database. "
                "Set CTC_DATABASE_URL to that database, or use another data folder."
            )
        return True

    def mark(self, database_id: str) -> None:
        self._marker.write_text(database_id)
        sync(self._marker)

    def is_full(self) -> bool:
        return shutil.disk_usage(self.root).free < _FULL_BYTES

    def new_upload(self) -> str:
        return f"{UPLOADS}/{secrets.token_hex(16)}"

    def scratch(self, job: str, attempt: int) -> Path:
        """The folder for an attempt's temporary files."""
        return self.root / SCRATCH / f"{job}.{attempt}"

    def clear_scratch(self) -> None:
        """Remove the folders of attempts that have ended."""
        found = set((self.root / SCRATCH).iterdir())
        with self._database.read() as connection:
            running = connection.execute(select(jobs.c.id, jobs.c.attempts).where(jobs.c.status == "running"))
            found -= {self.scratch(*attempt) for attempt in running}
        for folder in found:
            shutil.rmtree(folder, ignore_errors=True)

    def discard(self, locations: Collection[str]) -> None:
        """Remove those of a few locations that no row names."""
        self._remove_unnamed(locations, _NAMED.where(resources.c.location.in_(locations)))

    def remove_orphans(self) -> None:
        # A result's row names its folder before the folder exists, but an upload has no row until it ends.
        found = [f"{RESULTS}/{path.name}" for path in (self.root / RESULTS).iterdir()]
        for path in (self.root / UPLOADS).iterdir():
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _STALLED_UPLOAD_SECONDS:
                    found.append(f"{UPLOADS}/{path.name}")
        self._remove_unnamed(found, _NAMED)

    def _remove_unnamed(self, locations: Collection[str], named: Select[str]) -> None:
        with self._database.read() as connection:
            unnamed = set(locations) - set(connection.scalars(named))
        for location in unnamed:
            path = self.root / location
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
