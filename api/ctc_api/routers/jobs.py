"""Jobs: their progress, and cancelling them."""

from collections.abc import AsyncIterable
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from ctc_api.bulk.listing import Listing
from ctc_api.parameters import PAGE_SIZE, Cursor, Limit, PathId, TheReader, TheStore, TheWatcher, Wait
from ctc_api.schemas.answers import Page
from ctc_api.schemas.jobs import Job
from ctc_store.errors import Conflict
from ctc_store.queueing import jobs
from ctc_store.records import resources

router = APIRouter(prefix="/jobs", tags=["jobs"])


def _fetch(store: TheStore, id: PathId) -> Job:
    with store.database.read() as connection:
        return Job.of(jobs.get(connection, id))


TheJob = Annotated[Job, Depends(_fetch)]


@router.get("", response_model=Page[Job])
async def list_jobs(
    reader: TheReader, status: jobs.Status | None = None, cursor: Cursor = None, limit: Limit = PAGE_SIZE
) -> Response:
    """Newest first."""
    return await reader.respond(Listing(Job, jobs.with_status, (status,) if status else (), cursor, limit))


@router.get("/{id}")
async def get_job(store: TheStore, watcher: TheWatcher, job: TheJob, wait: Wait = 0) -> Job:
    if wait and job.status in jobs.ACTIVE:
        await watcher.wait(job.id, wait)
        return await run_in_threadpool(_fetch, store, job.id)
    return job


@router.get("/{id}/events", response_class=EventSourceResponse)
async def follow_job(watcher: TheWatcher, job: TheJob) -> AsyncIterable[Job]:
    """Server-sent events: the job as it is, and again at each change until it ends."""
    yield job
    async with aclosing(watcher.follow(job.id)) as states:
        async for state in states:
            if (newer := Job.of(state)) != job:
                job = newer
                yield job


@router.delete("/{id}")
def cancel_job(store: TheStore, id: PathId) -> Job:
    """Stop a job that has not ended. Jobs that were waiting for it fail."""
    with store.database.write() as connection:
        resources.cancel(connection, id)
    job = _fetch(store, id)
    if job.status != "dismissed":
        raise Conflict("job_ended", f"{id} has ended as {job.status}. To remove it, delete {job.resource}.")
    store.broker.dispatch()
    return job
