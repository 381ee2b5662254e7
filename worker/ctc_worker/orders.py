"""What passes between a slot and a job's process, as JSON. That process never touches the database."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PrivateAttr

from ctc_engine.specs.classification import TypeInfo
from ctc_store.records.days.maps import Held, Maps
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
    created_at: float = 0
    posted_at: float = 0
    types: list[TypeInfo] = []
    """A classification's, with the names that they have now."""


class Recall(BaseModel):
    """The job asks what a classification holds of a range of dates, and waits for the answer."""

    classification: str
    start: str
    end: str


class Recalled(BaseModel):
    held: Held
    maps: Maps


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
    _ask: Callable[[Recall], Recalled] = PrivateAttr()

    def answered_by(self, ask: Callable[[Recall], Recalled]) -> None:
        self._ask = ask

    def recall(self, classification: str, start: str, end: str) -> Recalled:
        return self._ask(Recall(classification=classification, start=start, end=end))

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


Report = Progress | Recall | Success | Failure | Costly
