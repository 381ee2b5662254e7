"""The data folder. A file there counts once a row names it, and no name is ever used twice."""

import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Row, select

from ctc_store.db.database import Database
from ctc_store.db.tables import jobs, resources
from ctc_store.errors import Gone, SetupError
from ctc_store.settings import BROKER_FILE, DATABASE_FILE

UPLOADS, RESULTS, SCRATCH = "uploads", "results", "scratch"
MARKER = "database-id"
MODEL, COMPOSITES = "model.nc", "composites.nc"
IMPACT, IMPACT_TABLES, DISTRIBUTIONS = "impact.nc", "tables.json", "distributions.json"
PROJECTION = "projection.json"
LAMB_GRID = "lamb_grid.nc"
UNFINISHED = ".unfinished"
"""The ending of an upload that is still arriving, and a file in the folder of a result still being made."""

_OUR_NAMES = {
    UPLOADS: re.compile(rf"[0-9a-f]{{32}}({re.escape(UNFINISHED)})?"),
    RESULTS: re.compile(r"(?:[a-z]+|lamb_grid)_[0-9a-f]{16}\.[0-9a-f]{8}\.[0-9]+"),
    SCRATCH: re.compile(r"job_[0-9a-f]{16}\.[0-9]+"),
}
_OUR_TABLES = {DATABASE_FILE: "identity", BROKER_FILE: "kombu_queue"}
_CONTENTS = {
    "dataset": ["*.npy", "*.json"],
    "classification": [MODEL, COMPOSITES],
    "composite": [COMPOSITES],
    "reforecast": ["*.json", "*/*.npy"],
    "impact": [IMPACT],
    "lamb_grid": [LAMB_GRID],
}
_CONTENTS |= {kind: [PROJECTION, COMPOSITES] for kind in ("projection", "simulation")}
_FULL_BYTES = 2**20


def sync(top: Path) -> None:
    """Make a file, or a folder and all in it, survive a power cut."""
    for path in *top.rglob("*"), top, top.parent:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def ours(folder: Path, part: str) -> list[Path]:
    """What a folder holds under the names that we give in that part. Nothing else is ever touched."""
    return [path for path in folder.glob("*") if _OUR_NAMES[part].fullmatch(path.name)]


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


class Volume:
    def __init__(self, root: Path, database: Database) -> None:
        self.root = root
        self._database = database
        self._marker = root / MARKER

    def create(self) -> None:
        """Make its parts. A folder that is not yet ours must hold nothing where we write."""
        taken = [name for name in (*_OUR_NAMES, *_OUR_TABLES) if _is_taken(self.root / name)]
        # The marker is looked for last, as another process may be starting on the same folder.
        if taken and not self._marker.exists():
            raise SetupError(
                f"{self.root} is no data folder of ctc's, and already holds {' and '.join(taken)}, where ctc "
                "would write. Give --data-dir or CTC_DATA_DIR a new or empty folder."
            )
        for part in _OUR_NAMES:
            (self.root / part).mkdir(parents=True, exist_ok=True)

    def check_mark(self, database_id: str) -> bool:
        """Whether it is marked. Another database's folder is refused: all its files would look orphaned."""
        if not self._marker.exists():
            return False
        if self._marker.read_bytes() != database_id.encode():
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

    def has_lost(self, resource: Row[Any]) -> bool:
        """Whether an upload or a finished result lacks its files."""
        if resource.status not in (None, "successful"):
            return False
        path = self.root / resource.location
        if resource.kind == "file":
            return not path.exists()
        return not all(any(path.glob(pattern)) for pattern in _CONTENTS.get(resource.kind, ()))

    def path_of(self, resource: Row[Any]) -> Path:
        if self.has_lost(resource):
            raise Gone(resource.id)
        return self.root / resource.location

    def new_upload(self) -> str:
        return f"{UPLOADS}/{secrets.token_hex(16)}"

    def scratch(self, job: str, attempt: int) -> Path:
        """The folder for an attempt's temporary files."""
        return self.root / SCRATCH / f"{job}.{attempt}"

    def clear_scratch(self) -> None:
        """Remove the folders of attempts that have ended."""
        found = set(ours(self.root / SCRATCH, SCRATCH))
        with self._database.read() as connection:
            running = connection.execute(select(jobs.c.id, jobs.c.attempts).where(jobs.c.status == "running"))
            found -= {self.scratch(*attempt) for attempt in running}
        for folder in found:
            remove(folder)

    def discard(self, locations: Collection[str]) -> None:
        """Remove those that no row names, of a few locations that the caller made or has just deleted."""
        named = select(resources.c.location).where(resources.c.location.in_(locations))
        with self._database.read() as connection:
            unnamed = set(locations) - set(connection.scalars(named))
        for location in unnamed:
            remove(self.root / location)


def _is_taken(path: Path) -> bool:
    if path.name in _OUR_NAMES:
        return any(path.iterdir()) if path.is_dir() else path.exists()
    if not path.exists():
        return False
    # `ctc migrate` and `ctc keys` make the databases before any server marks the folder.
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    except sqlite3.DatabaseError:
        return True
    return bool(tables) and _OUR_TABLES[path.name] not in tables
