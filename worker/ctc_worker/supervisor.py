"""Sees one attempt at a job through: its lease, its limits and its end."""

import logging
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Row
from sqlalchemy.exc import DBAPIError

from ctc_engine.specs.classification import TypeInfo
from ctc_store.errors import Conflict, Gone
from ctc_store.queueing import jobs
from ctc_store.records import resources
from ctc_store.records.days import catalogues, maps
from ctc_store.store import Store
from ctc_worker.failures import explain, over_limit
from ctc_worker.job_process import Crashed, JobProcess
from ctc_worker.orders import Costly, Failure, Order, Progress, Recall, Recalled, Resource, Success
from ctc_worker.outcomes import Outcome, conclude

_CHECK_SECONDS = 0.1
_HEARTBEATS_PER_LEASE = 30
_IDLE_BYTES = 512 * 2**20
log = logging.getLogger(__name__)


def supervise(store: Store, attempt: jobs.Attempt, process: JobProcess, stopping: threading.Event) -> None:
    """The process is left alive only if it is fit for another job."""
    log.info("Started a job of kind %s", attempt.kind)
    with store.database.read() as connection:
        made = resources.made_by(connection, attempt)
        used = resources.inputs_of(connection, [resource.id for resource in made])
        types = {
            row.id: catalogues.get_types(connection, row.id) for row in used if row.kind == "classification"
        }
    if not made:
        return

    outcome: Outcome = None
    try:
        process.send(_order(store, attempt, made, used, types))
        outcome = _watch(store, attempt, process, stopping)
    except (Conflict, Gone, OSError) as error:
        outcome = explain(error, attempt.job)
    except Crashed as crash:
        # A service manager signals every process at once, which is no fault of the job's.
        outcome = None if stopping.is_set() else crash
    finally:
        # Any other end may have left threads at work, or a file library in a bad state.
        if not isinstance(outcome, Success | Costly):
            process.kill()
    locations = [resource.location for resource in made]
    conclude(store, attempt, locations, outcome, stopping)
    store.volume.discard(locations)
    store.volume.clear_scratch()
    if process.memory() > min(_IDLE_BYTES, store.settings.job_memory_bytes / 2):
        process.kill()


def _order(
    store: Store,
    attempt: jobs.Attempt,
    made: Sequence[Row[Any]],
    used: Sequence[Row[Any]],
    types: dict[str, list[TypeInfo]],
) -> Order:
    def describe(row: Row[Any]) -> Resource:
        resources.refuse_failed(row)
        return Resource(
            id=row.id,
            kind=row.kind,
            name=row.name,
            spec=row.spec or {},
            result=row.result or {},
            path=store.volume.path_of(row),
            created_at=row.created_at,
            posted_at=row.created_at,
            types=types.get(row.id, []),
        )

    main, *parts = sorted(map(describe, made), key=lambda resource: resource.kind != attempt.kind)
    return Order(
        job=attempt.job,
        attempt=attempt.number,
        queue=attempt.queue,
        main=main,
        parts=parts,
        inputs={row.id: describe(row) for row in used},
        scratch=store.volume.scratch(attempt.job, attempt.number),
    )


def _watch(store: Store, attempt: jobs.Attempt, process: JobProcess, stopping: threading.Event) -> Outcome:
    settings = store.settings
    started = beaten = time.monotonic()
    progress = Progress(fraction=0, stage=None)
    question = None
    while not stopping.is_set():
        report = process.receive(_CHECK_SECONDS)
        if isinstance(report, Success | Failure | Costly):
            return report
        if isinstance(report, Recall):
            question = report
        elif report:
            progress = report
        if question:
            with suppress(DBAPIError):  # It waits through an outage.
                process.send(_recalled(store, attempt, question))
                question = None
        if time.monotonic() - started > settings.job_seconds:
            return over_limit("time_limit", f"{settings.job_seconds:g} s", "CTC_JOB_SECONDS")
        if process.memory() > settings.job_memory_bytes:
            limit = f"{settings.job_memory_bytes.human_readable()} of memory"
            return over_limit("memory_limit", limit, "CTC_JOB_MEMORY_BYTES")
        if time.monotonic() - beaten > settings.lease_seconds / _HEARTBEATS_PER_LEASE:
            beaten = time.monotonic()
            if not _heartbeat(store, attempt, progress):
                break
            if beaten - started > settings.quick_seconds and _holds_up_quick_jobs(store, attempt):
                process.kill()
                return Costly(reason=f"another job has waited {settings.quick_seconds:g} s for it")
    return None


def _recalled(store: Store, attempt: jobs.Attempt, question: Recall) -> Recalled:
    file = store.volume.scratch(attempt.job, attempt.number) / f"{secrets.token_hex(8)}.maps"
    with store.database.snapshot() as connection:
        held = maps.held(connection, question.classification, question.start, question.end)
        return Recalled(held=held, maps=maps.export(connection, question.classification, held, file))


def _holds_up_quick_jobs(store: Store, attempt: jobs.Attempt) -> bool:
    """This catches the costs that no scan foretells, such as that of the scan itself."""
    if attempt.queue == "quick":
        with suppress(DBAPIError), store.database.read() as connection:
            return jobs.has_waited(connection, "quick", store.settings.quick_seconds)
    return False


def _heartbeat(store: Store, attempt: jobs.Attempt, progress: Progress) -> bool:
    try:
        with store.database.write_leased() as connection:
            lease = store.settings.lease_seconds
            return jobs.heartbeat(connection, attempt, lease, progress.fraction, progress.stage)
    except DBAPIError as error:
        # The work may as well go on: if the job is retaken meanwhile, its result will be fenced off.
        log.warning("No heartbeat: %s", error.orig)
        return True
