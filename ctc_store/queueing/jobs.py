"""The life of a job, for every kind. Each transition is one conditional UPDATE.

accepted -> running -> successful, failed or dismissed; a lost, moved or handed-back job is accepted again.
"""

import secrets
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, select, update

from ctc_store.db.tables import Now, inputs, jobs, resources
from ctc_store.errors import NotFound
from ctc_store.files.volume import RESULTS
from ctc_store.settings import QueueName

Status = Literal["accepted", "running", "successful", "failed", "dismissed"]
ACTIVE = ("accepted", "running")
MAX_LOSSES = 3


class Attempt(NamedTuple):
    """A worker's right to a job. It lapses when the job is cancelled, deleted or given to another."""

    job: str
    number: int
    kind: str
    queue: QueueName

    @property
    def holds(self) -> ColumnElement[bool]:
        return (jobs.c.id == self.job) & (jobs.c.attempts == self.number) & (jobs.c.status == "running")


_waiting, _source_job, _source = jobs.alias("waiting"), jobs.alias("source_job"), resources.alias("source")
_unfinished_inputs = (
    select(inputs)
    .join(resources, resources.c.id == inputs.c.resource)
    .join(_source, _source.c.id == inputs.c.input)
    .join(_source_job, _source_job.c.id == _source.c.job)
    .where(resources.c.job == _waiting.c.id, _source.c.job != _waiting.c.id, _source_job.c.status.in_(ACTIVE))
)
_can_start = (_waiting.c.status == "accepted") & ~_unfinished_inputs.exists()


def get(connection: Connection, id: str) -> Row[Any]:
    job = connection.execute(select(jobs).where(jobs.c.id == id)).first()
    if job is None:
        raise NotFound("job", id)
    return job


def get_many(connection: Connection, ids: list[str]) -> dict[str, Row[Any]]:
    return {job.id: job for job in connection.execute(select(jobs).where(jobs.c.id.in_(ids)))}


def with_status(*statuses: Status) -> Select[Any]:
    """With none, every job."""
    return select(jobs).where(jobs.c.status.in_(statuses)) if statuses else select(jobs)


def queues_with_work(connection: Connection) -> list[str]:
    return list(connection.scalars(select(_waiting.c.queue).where(_can_start).distinct()))


def has_waited(connection: Connection, queue: QueueName, seconds: float) -> bool:
    """Whether a job that could start was accepted that long ago."""
    overdue = select(_waiting.c.id).where(
        _can_start, _waiting.c.queue == queue, _waiting.c.created_at < Now() - seconds
    )
    return connection.execute(select(overdue.exists())).scalar_one()


def claim(connection: Connection, queue: QueueName, lease_seconds: float) -> Attempt | None:
    """Take the queue's oldest job whose inputs have ended, and name a fresh folder for each result."""
    oldest = (
        select(_waiting.c.id)
        .where(_can_start, _waiting.c.queue == queue)
        .order_by(_waiting.c.created_at)
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    claimed = connection.execute(
        update(jobs)
        .where(jobs.c.id == oldest.scalar_subquery(), jobs.c.status == "accepted")
        .values(
            status="running",
            attempts=jobs.c.attempts + 1,
            started_at=Now(),
            lease_until=Now() + lease_seconds,
        )
        .returning(jobs.c.id, jobs.c.attempts, jobs.c.kind, jobs.c.queue)
    ).first()
    if claimed is None:
        return None
    attempt = Attempt(*claimed)
    # A restored database counts attempts again, beside folders that were copied after it.
    location = f"{RESULTS}/" + resources.c.id + f".{secrets.token_hex(4)}.{attempt.number}"
    connection.execute(update(resources).where(resources.c.job == attempt.job).values(location=location))
    return attempt


def heartbeat(
    connection: Connection, attempt: Attempt, lease_seconds: float, progress: float, stage: str | None
) -> bool:
    """Renew the lease. False means that the attempt has lapsed, and must stop."""
    lease_until = Now() + lease_seconds
    return _change(connection, attempt.holds, lease_until=lease_until, progress=progress, stage=stage)


def succeed(connection: Connection, attempt: Attempt) -> bool:
    """If this is true, write the results in the same transaction."""
    return _change(connection, attempt.holds, status="successful", progress=1, stage=None, ended_at=Now())


def fail(connection: Connection, attempt: Attempt, code: str, detail: str) -> None:
    error = {"code": code, "detail": detail}
    _abandon(connection, attempt.holds, status="failed", error=error, ended_at=Now())


def dismiss(connection: Connection, id: str) -> bool:
    """Cancel a job that has not ended. Its worker finds out at the next heartbeat."""
    active = (jobs.c.id == id) & jobs.c.status.in_(ACTIVE)
    return _abandon(connection, active, status="dismissed", ended_at=Now())


def hand_back(connection: Connection, attempt: Attempt) -> None:
    _requeue(connection, attempt.holds)


def move_to_training(connection: Connection, attempt: Attempt) -> None:
    """It keeps the time of its POST, and so its place in the queue and its turn in publishing."""
    _requeue(connection, attempt.holds, queue="training", moves=jobs.c.moves + 1, started_at=None)


def lose(connection: Connection, attempt: Attempt, cause: str) -> None:
    _lose(connection, attempt.holds, cause)


def expire_leases(connection: Connection) -> None:
    # A worker that is writing its results, or froze while it did, must not hold up the other jobs.
    expired = select(jobs.c.id).where(jobs.c.status == "running", jobs.c.lease_until < Now())
    if ids := connection.scalars(expired.with_for_update(skip_locked=True)).all():
        _lose(connection, jobs.c.id.in_(ids), "its worker went silent")


def _lose(connection: Connection, which: ColumnElement[bool], cause: str) -> None:
    losses = jobs.c.losses + 1
    detail = (
        f"The job was lost {MAX_LOSSES} times, the last because {cause}. "
        "A damaged file or too little memory can do this; see the worker's log."
    )
    error = {"code": "job_lost", "detail": detail}
    _abandon(connection, which & (losses >= MAX_LOSSES), status="failed", error=error, ended_at=Now())
    _requeue(connection, which & (losses < MAX_LOSSES), losses=losses)


def _requeue(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    _abandon(connection, which, status="accepted", progress=0, stage=None, **values)


def _abandon(connection: Connection, which: ColumnElement[bool], **values: Any) -> bool:
    """Change jobs, and disown the folders that they were writing."""
    ids = connection.scalars(update(jobs).where(which).values(values).returning(jobs.c.id)).all()
    if ids:
        connection.execute(update(resources).where(resources.c.job.in_(ids)).values(location=None))
    return bool(ids)


def _change(connection: Connection, which: ColumnElement[bool], **values: Any) -> bool:
    return connection.execute(update(jobs).where(which).values(values)).rowcount > 0
