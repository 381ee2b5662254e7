"""A slot: one Celery worker, on one queue, that runs one job at a time."""

import logging
import os
import secrets
import signal
import socket
import threading

from sqlalchemy.exc import DBAPIError

from ctc_store import logs
from ctc_store.queueing import jobs, presence
from ctc_store.queueing.broker import TASK
from ctc_store.settings import QueueName, Settings
from ctc_store.store import Store
from ctc_worker.job_process import JobProcess
from ctc_worker.supervisor import supervise

_CHECK_INS_PER_LEASE = 6
log = logging.getLogger(__name__)


class Slot:
    def __init__(self, store: Store, queue: QueueName) -> None:
        self._store = store
        self._queue = queue
        self._standby = JobProcess(store.settings)
        self._stopping = threading.Event()
        self._busy = False
        self._id = secrets.token_hex(8)

    def keep_checking_in(self) -> None:
        lease = self._store.settings.lease_seconds
        while not self._stopping.is_set():
            try:
                with self._store.database.write_leased() as connection:
                    presence.check_in(connection, self._id, self._queue, lease)
            except DBAPIError as error:
                log.warning("A %s slot could not check in: %s", self._queue, error.orig)
            self._stopping.wait(lease / _CHECK_INS_PER_LEASE)

    def run_next_job(self) -> None:
        self._busy = True
        try:
            with self._store.database.write_leased() as connection:
                attempt = jobs.claim(connection, self._queue, self._store.settings.lease_seconds)
            if attempt:
                with logs.bound(job=attempt.job, attempt=attempt.number):
                    self._run(attempt)
        except DBAPIError as error:
            log.warning("The database failed, and the sweeper will offer the job again: %s", error.orig)
        finally:
            self._busy = False
            if self._stopping.is_set():
                self.stop()

    def _run(self, attempt: jobs.Attempt) -> None:
        # More jobs may be waiting than messages, so pass the word on to any idle slot.
        self._store.broker.dispatch()
        self._replace_if_dead()
        try:
            supervise(self._store, attempt, self._standby, self._stopping)
        except BaseException:
            self._standby.kill()
            raise
        finally:
            self._store.broker.dispatch()
            self._replace_if_dead()

    def _replace_if_dead(self) -> None:
        if not self._standby.is_alive():
            self._standby = JobProcess(self._store.settings)

    def stop(self, *_: object) -> None:
        """Exit as soon as no job is held. Celery's own shutdown is slow, and no message needs saving."""
        self._stopping.set()
        if not self._busy:
            self._standby.kill()
            try:
                with self._store.database.write_leased() as connection:
                    presence.check_out(connection, self._id)
            finally:
                os._exit(0)


def serve(settings: Settings, queue: QueueName) -> None:
    settings.start_logging()
    store = Store(settings)
    slot = Slot(store, queue)
    signal.signal(signal.SIGTERM, slot.stop)
    threading.Thread(target=slot.keep_checking_in, daemon=True).start()
    celery = store.broker.celery

    @celery.task(name=TASK)
    def run_next_job() -> None:
        slot.run_next_job()

    celery.set_current()
    try:
        # The solo pool fetches nothing while it works, so no message is stuck behind a long job.
        celery.WorkController(
            hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
            pool="solo",
            queues=[queue],
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        # A normal exit would wait for the standby, and the pool would take the slot for alive.
        slot.stop()
