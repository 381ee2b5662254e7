"""Mends what crashes leave behind, and lets uploads expire. Any number of sweepers may run at once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ctc_store.db.database import is_outage
from ctc_store.queueing import jobs
from ctc_store.records import uploads
from ctc_store.store import Store

log = logging.getLogger(__name__)


def sweep(store: Store, *, expire: bool = True) -> None:
    if expire:
        with store.database.write() as connection:
            jobs.expire_leases(connection)
    store.broker.dispatch()
    store.orphans.sweep()
    store.volume.clear_scratch()
    if days := store.settings.unused_upload_days:
        _expire_uploads(store, days)


def _expire_uploads(store: Store, days: float) -> None:
    with store.database.read() as connection:
        idle = uploads.idle_for(connection, days * 86400)
    # Some at a time, so that a backlog holds up neither the leases nor a shutdown.
    for file in idle[:200]:
        if uploads.purge(store.database, store.volume, file):
            log.info("Deleted the upload %s, which nothing has used for %g days", file.id, days)


@contextmanager
def sweeping(store: Store) -> Iterator[None]:
    stop = threading.Event()

    def keep_sweeping() -> None:
        # No lease can be renewed while the database is away, so workers get one round to speak up after it.
        reachable = False
        while not stop.is_set():
            try:
                sweep(store, expire=reachable)
                reachable = True
            except Exception as error:
                reachable = not is_outage(error)
                log.warning("A sweep failed, and will be tried again: %s", error)
            stop.wait(store.settings.lease_seconds / 6)

    thread = threading.Thread(target=keep_sweeping, name="sweeper", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
