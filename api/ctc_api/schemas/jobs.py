"""A job."""

from datetime import datetime
from typing import Any, Self

from pydantic import Field
from sqlalchemy import Row

from ctc_api.schemas.answers import JobError, Stored
from ctc_store.queueing.jobs import Status
from ctc_store.settings import QueueName


class Job(Stored):
    kind: str
    resource: str
    queue: QueueName
    status: Status
    progress: float = Field(description="From 0 to 1.")
    stage: str | None
    attempts: int
    error: JobError | None
    started_at: datetime | None
    ended_at: datetime | None

    @classmethod
    def of(cls, row: Row[Any], **details: Any) -> Self:
        return super().of(row, attempts=row.attempts - row.moves, **details)
