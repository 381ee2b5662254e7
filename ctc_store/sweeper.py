"""Mends what crashes leave behind. Any number of sweepers may run at once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ctc_store.db.database import is_outage
from ctc_store.queueing import jobs
from ctc_store.store import Store

log = logging.getLogger(__name__)


def sweep(store: Store, *, expire: bool = True) -> None:
    if expire:
        with store.database.write() as connection:
            jobs.expire_leases(connection)
    store.broker.dispatch()
    store.orphans.sweep()
    store.volume.clear_scratch()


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
