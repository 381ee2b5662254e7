"""A worker's health check."""

import sys

from ctc_store.db.database import Database
from ctc_store.queueing import presence
from ctc_store.settings import Settings


def check(settings: Settings, database: Database) -> None:
    """Exit with an error unless all of this host's own slots are alive."""
    with database.read() as connection:
        live = presence.workers(connection, here=True)
    for queue, wanted in settings.slots.items():
        if live[queue] < wanted:
            sys.exit(f"ctc: {live[queue]} of this host's {wanted} {queue} slots are alive.")
