"""Files that the database does not name.

Unfinished ones are what a crash left. A finished one may be all that remains of a result that is newer than
the database, so it is set aside until someone decides.
"""

import logging
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from ctc_store.db.database import Database
from ctc_store.db.tables import resources
from ctc_store.files.volume import RESULTS, UNFINISHED, UPLOADS, ours, remove

ASIDE = "set-aside"
_STALLED_UPLOAD_SECONDS = 3600
log = logging.getLogger(__name__)


class Orphans:
    def __init__(self, root: Path, database: Database) -> None:
        self._root, self._database = root, database
        self._seen: set[Path] = set()

    def sweep(self) -> None:
        # A result's row names its folder before the folder exists, but an upload has no row until it ends.
        found = set(ours(self._root / RESULTS, RESULTS))
        for path in ours(self._root / UPLOADS, UPLOADS):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _STALLED_UPLOAD_SECONDS:
                    found.add(path)
        found -= self._named()
        for path in found:
            with suppress(FileNotFoundError):  # Another sweeper was first.
                if _is_unfinished(path):
                    remove(path)
                elif path in self._seen:  # At first sight, it may have been deleted a moment ago.
                    _set_aside(path)
        self._seen = found

    def aside(self) -> list[Path]:
        return sorted(path for part in (RESULTS, UPLOADS) for path in ours(self._root / part / ASIDE, part))

    def restore(self) -> list[Path]:
        """Put back what the database names after all, and return that."""
        homes = {path.parent.parent / path.name: path for path in self.aside()}
        wanted = sorted(home for home in homes.keys() & self._named() if not home.exists()) if homes else []
        for home in wanted:
            with suppress(FileNotFoundError):
                homes[home].rename(home)
                log.info("Restored %s, which had been set aside", home)
        return wanted

    def _named(self) -> set[Path]:
        with self._database.read() as connection:
            return {self._root / one for one in connection.scalars(select(resources.c.location)) if one}


def _is_unfinished(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix == UNFINISHED or not path.stat().st_size
    return (path / UNFINISHED).exists() or not any(path.iterdir())


def _set_aside(path: Path) -> None:
    (path.parent / ASIDE).mkdir(exist_ok=True)
    moved = path.rename(path.parent / ASIDE / path.name)
    log.warning(
        "Set aside %s, which the database does not know. If that is an older copy, put the newer one back. "
        "`ctc set-aside` lists, restores or purges what is set aside",
        moved,
    )
