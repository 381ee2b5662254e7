"""What passes between a slot and a job's process, as JSON. That process never touches the database."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ctc_store.records.results import Result
from ctc_store.settings import QueueName


class Resource(BaseModel):
    id: str
    kind: str
    name: str | None
    spec: dict[str, Any]
    result: dict[str, Any]
    path: Path
    """An upload's file, or the folder of anything else."""


class Order(BaseModel):
    job: str
    attempt: int
    queue: QueueName
    main: Resource
    """What was asked for. Its kind chooses the handler, and its folder is empty."""
    parts: list[Resource]
    """Anything else that the same job makes."""
    inputs: dict[str, Resource]
    scratch: Path
    """For temporary files. It is removed when the attempt ends."""

    @property
    def classification(self) -> str:
        """The id of the one that it was posted to."""
        return self.main.result["classification"]


class Progress(BaseModel):
    fraction: float
    stage: str | None


class Success(BaseModel):
    results: dict[str, Result]


class Failure(BaseModel):
    code: str
    detail: str


class Costly(BaseModel):
    """The job is sound, but not quick."""

    reason: str


Report = Progress | Success | Failure | Costly
