"""The bodies of requests and answers. What they say about the science comes from the engine's specs."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import Row

from ctc_engine.specs.base import Date, Period, Spec
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.dataset import DatasetReport, DatasetSpec
from ctc_store.jobs import QueueName, Status
from ctc_store.results import Checksum, Provenance

ID_PATTERN = r"^[A-Za-z0-9_.-]{1,128}$"
_PRINTABLE = r"^[^\x00-\x1f\x7f]+$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=255, pattern=_PRINTABLE)]
Glob = Annotated[str, Field(max_length=1024, pattern=_PRINTABLE)]
Item = TypeVar("Item")


class Named(Spec):
    name: Name | None = Field(None, description="A label for people.")


class DatasetRequest(DatasetSpec, Named):
    files: list[Id] | None = Field(None, min_length=1, max_length=10_000, description="Ids of uploads.")
    paths: list[Glob] | None = Field(
        None, min_length=1, max_length=1000, description="Globs in CTC_IMPORT_DIR."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.files is None) == (self.paths is None):
            raise ValueError("give either `files` or `paths`")
        return self


class ClassificationRequest(ClassificationSpec, Named):
    dataset: Id = Field(description="A dataset's id. It may still be being read.")


class Stored(BaseModel):
    id: str
    created_at: datetime

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        columns = row._asdict()
        return cls.model_validate(columns | (columns.get("result") or {}))


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The cursor of the next page, or null on the last.")


class File(Stored):
    name: str | None
    size: int


class JobError(BaseModel):
    code: str
    detail: str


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


class Computed(Stored):
    """The fields that a subclass adds after `spec` are null until the job is successful."""

    name: str | None
    status: Status
    job: str
    error: JobError | None


class Dataset(Computed):
    spec: DatasetRequest
    report: DatasetReport | None = None
    inputs: list[Checksum] | None = None


class Classification(Computed):
    spec: ClassificationRequest
    summary: Summary | None = None
    trained: Period | None = Field(None, description="The first and the last day of the fit.")
    provenance: Provenance | None = None


class Types(BaseModel):
    classification: str
    types: list[TypeInfo]


class Day(BaseModel):
    date: Date
    type: int | None
    status: Literal["final", "provisional", "forecast"] | None
    distance: float | None
    runner_up: int | None
    outlier: bool | None
    flags: list[str]
    reason: str | None = Field(description="Why the day has no type.")


class Catalogue(BaseModel):
    classification: str
    calendar: str
    days: list[Day]


class MethodInfo(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="A JSON Schema.")


class Methods(BaseModel):
    methods: list[MethodInfo]
