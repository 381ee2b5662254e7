"""How an attempt ended, and the way of that into the database."""

import logging
import shutil
import threading

from ctc_store.db.database import is_outage
from ctc_store.queueing import jobs
from ctc_store.records import results
from ctc_store.records.days.publishing import Overtaken
from ctc_store.store import Store
from ctc_worker.failures import DISK_FULL, explain
from ctc_worker.job_process import Crashed
from ctc_worker.orders import Costly, Failure, Success

_TRIES_PER_LEASE = 30
log = logging.getLogger(__name__)

Outcome = Success | Failure | Costly | Crashed | None
"""None is an attempt given up unfinished: the worker is stopping, or another has overtaken it."""


def conclude(
    store: Store, attempt: jobs.Attempt, locations: list[str], outcome: Outcome, stopping: threading.Event
) -> None:
    volume = store.volume
    # File libraries meet a full disk with errors of their own, or with a crash.
    if isinstance(outcome, Failure | Crashed) and volume.is_full():
        outcome = DISK_FULL
        # SQLite may need this space to record the failure.
        for folder in volume.scratch(attempt.job, attempt.number), *map(volume.root.joinpath, locations):
            shutil.rmtree(folder, ignore_errors=True)
    try:
        _record_patiently(store, attempt, outcome, stopping)
    except Overtaken:
        conclude(store, attempt, locations, None, stopping)
    except Exception as error:
        if is_outage(error) or not isinstance(outcome, Success):
            raise
        conclude(store, attempt, locations, explain(error, attempt.job), stopping)


def _record_patiently(
    store: Store, attempt: jobs.Attempt, outcome: Outcome, stopping: threading.Event
) -> None:
    """Wait for a database that is away, as the work may have taken hours."""
    while True:
        try:
            return _record(store, attempt, outcome)
        except Exception as error:
            if not is_outage(error) or stopping.wait(store.settings.lease_seconds / _TRIES_PER_LEASE):
                raise
            log.warning("Waiting for the database, to record how the job ended")


def _record(store: Store, attempt: jobs.Attempt, outcome: Outcome) -> None:
    with store.database.write_leased() as connection:
        match outcome:
            case Success():
                log.info("Computed")
                results.commit(connection, attempt, outcome.results)
            case Failure():
                log.info("Failed: %s", outcome.detail)
                jobs.fail(connection, attempt, outcome.code, outcome.detail)
            case Costly():
                log.info("Moved to the training queue, as %s", outcome.reason)
                jobs.move_to_training(connection, attempt)
            case Crashed():
                log.warning("Lost, as %s", outcome)
                jobs.lose(connection, attempt, str(outcome))
            case None:
                log.info("Stopped")
                jobs.hand_back(connection, attempt)
