"""The parts that several answers share."""

from datetime import datetime
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field
from sqlalchemy import Row

from ctc_store.queueing.jobs import Status

Item = TypeVar("Item")


class Stored(BaseModel):
    id: str
    created_at: datetime
    files_gone: bool = Field(
        False,
        description="True if the data folder has lost its files. Lists do not look.",
        exclude_if=lambda gone: not gone,
    )

    @classmethod
    def of(cls, row: Row[Any], **details: Any) -> Self:
        columns = row._asdict()
        return cls.model_validate(columns | (columns.get("result") or {}) | details)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The cursor of the next page, or null on the last.")


class JobError(BaseModel):
    code: str
    detail: str


class Computed(Stored):
    """The fields that a subclass adds are null until the job is successful."""

    name: str | None
    status: Status
    job: str
    error: JobError | None
    # History, so not today's model of a request, which may have gained or lost fields since.
    spec: dict[str, Any] = Field(description="The request, with the defaults of its day filled in.")
