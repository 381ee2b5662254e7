"""Sees one attempt at a job through: its lease, its limits and its end."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row
from sqlalchemy.exc import OperationalError

from ctc_store import jobs, resources, results
from ctc_store.errors import Conflict
from ctc_store.store import Store
from worker.job_process import Crashed, JobProcess
from worker.orders import Failure, Order, Progress, Resource, Success

_CHECK_SECONDS = 0.1
_HEARTBEATS_PER_LEASE = 30
_IDLE_BYTES = 512 * 2**20
log = logging.getLogger(__name__)

Outcome = Success | Failure | Crashed | None
"""None is an attempt given up unfinished: the worker is stopping, or the job is no longer its own."""


def supervise(store: Store, attempt: jobs.Attempt, process: JobProcess, stopping: threading.Event) -> None:
    """The process is left alive only if it is fit for another job."""
    log.info("%s: attempt %d at a %s", *attempt)
    with store.database.read() as connection:
        made = resources.made_by(connection, attempt)
        used = resources.inputs_of(connection, [resource.id for resource in made])
    if not made:
        return

    outcome: Outcome = None
    try:
        process.begin(_order(store, attempt, made, used))
        outcome = _watch(store, attempt, process, stopping)
    except Conflict as error:
        outcome = Failure(code=error.code, detail=error.detail)
    except Crashed as crash:
        # A service manager signals every process at once, which is no fault of the job's.
        outcome = None if stopping.is_set() else crash
    finally:
        # Anything but success may have left threads at work, or a file library in a bad state.
        if not isinstance(outcome, Success):
            process.kill()
    _record(store, attempt, outcome)
    store.volume.discard([resource.location for resource in made])
    store.volume.clear_scratch()
    if process.memory() > min(_IDLE_BYTES, store.settings.job_memory_bytes / 2):
        process.kill()


def _order(store: Store, attempt: jobs.Attempt, made: Sequence[Row[Any]], used: Sequence[Row[Any]]) -> Order:
    def describe(row: Row[Any]) -> Resource:
        resources.refuse_failed(row)
        path = store.volume.root / row.location
        return Resource(
            id=row.id, kind=row.kind, name=row.name, spec=row.spec or {}, result=row.result or {}, path=path
        )

    main, *parts = sorted(map(describe, made), key=lambda resource: resource.kind != attempt.kind)
    scratch = store.volume.scratch(attempt.job, attempt.number)
    return Order(main=main, parts=parts, inputs={row.id: describe(row) for row in used}, scratch=scratch)


def _watch(store: Store, attempt: jobs.Attempt, process: JobProcess, stopping: threading.Event) -> Outcome:
    settings = store.settings
    started = beaten = time.monotonic()
    progress = Progress(fraction=0, stage=None)
    while not stopping.is_set():
        report = process.receive(_CHECK_SECONDS)
        if isinstance(report, Success | Failure):
            return report
        progress = report or progress
        if time.monotonic() - started > settings.job_seconds:
            return _over_limit("time_limit", f"{settings.job_seconds:g} s", "CTC_JOB_SECONDS")
        if process.memory() > settings.job_memory_bytes:
            limit = f"{settings.job_memory_bytes.human_readable()} of memory"
            return _over_limit("memory_limit", limit, "CTC_JOB_MEMORY_BYTES")
        if time.monotonic() - beaten > settings.lease_seconds / _HEARTBEATS_PER_LEASE:
            beaten = time.monotonic()
            if not _heartbeat(store, attempt, progress):
                break
    return None


def _over_limit(code: str, limit: str, setting: str) -> Failure:
    detail = f"The job needed more than {limit}. Ask for fewer days, points or restarts, or raise {setting}."
    return Failure(code=code, detail=detail)


def _heartbeat(store: Store, attempt: jobs.Attempt, progress: Progress) -> bool:
    try:
        with store.database.write() as connection:
            lease = store.settings.lease_seconds
            return jobs.heartbeat(connection, attempt, lease, progress.fraction, progress.stage)
    except OperationalError as error:
        # The work may as well go on: if the job is retaken meanwhile, its result will be fenced off.
        log.warning("%s: no heartbeat: %s", attempt.job, error.orig)
        return True


def _record(store: Store, attempt: jobs.Attempt, outcome: Outcome) -> None:
    with store.database.write() as connection:
        match outcome:
            case Success():
                log.info("%s: computed", attempt.job)
                results.commit(connection, attempt, outcome.results)
            case Failure():
                log.info("%s: failed: %s", attempt.job, outcome.detail)
                jobs.fail(connection, attempt, outcome.code, outcome.detail)
            case Crashed():
                log.warning("%s: lost, as %s", attempt.job, outcome)
                jobs.lose(connection, attempt, str(outcome))
            case None:
                log.info("%s: stopped", attempt.job)
                jobs.hand_back(connection, attempt)
