"""The bodies of requests and answers. What they say about the science comes from the engine's specs."""

import re
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, Field, StringConstraints, model_validator
from sqlalchemy import Row

from ctc_engine.specs.assignment import AssignmentSpec, AssignmentSummary
from ctc_engine.specs.base import Date, Period, Spec
from ctc_engine.specs.classification import MAX_VARIABLES, ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.dataset import Accumulation, DatasetReport, DatasetSpec
from ctc_engine.specs.evaluation import ChoiceOfK, Comparison, Place, Result, StabilitySpec, SurfaceSpec
from ctc_engine.specs.forecast import ForecastRun, ForecastSpec, LeadSkill
from ctc_engine.specs.study import MAX_MEMBERS, StudySpec
from ctc_store.jobs import QueueName, Status
from ctc_store.publishing import Published
from ctc_store.resources import datasets_of
from ctc_store.results import Checksum, EvaluationProvenance, Provenance

ID_PATTERN = r"^[A-Za-z0-9_.-]{1,128}$"
WORD_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
_PRINTABLE = r"^[^\x00-\x1f\x7f\ufffe\uffff]+$"  # The last two cannot be written in SVG.
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=255, pattern=_PRINTABLE)]
Glob = Annotated[str, Field(max_length=1024, pattern=_PRINTABLE)]
MAX_SURFACES = 10
Rankings = dict[str, list[Place]]
Item = TypeVar("Item")


class Named(Spec):
    name: Name | None = Field(None, description="A label for people.")


class Sources(Spec):
    files: list[Id] | None = Field(None, min_length=1, max_length=10_000, description="Ids of uploads.")
    paths: list[Glob] | None = Field(
        None, min_length=1, max_length=1000, description="Globs in CTC_IMPORT_DIR."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.files is None) == (self.paths is None):
            raise ValueError("give either `files` or `paths`")
        return self

    @property
    def uploads(self) -> dict[str, str]:
        return dict.fromkeys(self.files or [], "file")


class DatasetRequest(DatasetSpec, Sources, Named):
    pass


class Variables(Spec):
    dataset: Id | None = Field(None, description="A dataset's id. It may still be being read.")
    other_datasets: list[Id] = Field(
        [], max_length=MAX_VARIABLES - 1, description="Further variables, classified together with it."
    )

    @model_validator(mode="after")
    def _distinct_datasets(self) -> Self:
        if self.other_datasets and len(self.datasets) != 1 + len(self.other_datasets):
            raise ValueError("`other_datasets` goes with `dataset`, and each dataset is named once")
        return self

    @property
    def datasets(self) -> dict[str, str]:
        return dict.fromkeys(datasets_of(dict(self)), "dataset")


class Training(Variables):
    dataset: Id = Field(description="A dataset's id. It may still be being read.")


class ClassificationRequest(ClassificationSpec, Training, Named):
    catalogue: Id | None = Field(
        None, description="For the method `imported`: the id of an uploaded catalogue."
    )

    @model_validator(mode="after")
    def _catalogue_is_imported(self) -> Self:
        if (self.method.name == "imported") != bool(self.catalogue):
            raise ValueError("`catalogue` and the method `imported` go together")
        return self


class CompositeRequest(Named):
    dataset: Id = Field(description="A gridded dataset of any quantity, on any grid.")


class ModelRequest(Named):
    file: Id = Field(description="The id of an uploaded `model.nc`.")


class ImportedSpec(ClassificationSpec, ModelRequest):
    pass


class NewData(Sources, Named):
    """The classification says which quantity and which points to read."""

    variable: Annotated[str | None, DatasetSpec.model_fields["variable"]] = None
    level: Annotated[float | None, DatasetSpec.model_fields["level"]] = None
    units: Annotated[str | None, DatasetSpec.model_fields["units"]] = None
    accumulation: Annotated[Accumulation | None, DatasetSpec.model_fields["accumulation"]] = None
    period: Period | None = None


class AssignmentRequest(AssignmentSpec, Variables, NewData):
    member: Annotated[int | None, DatasetSpec.model_fields["member"]] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.files, self.paths, self.dataset].count(None) != 2:
            raise ValueError("give one of `files`, `paths` and `dataset`")
        reading = self.variable, self.level, self.units, self.accumulation, self.member
        if self.dataset and any(given is not None for given in reading):
            raise ValueError("a dataset is read already, so of the reading fields only `period` applies")
        return self


class ForecastRequest(ForecastSpec, NewData):
    system: str = Field("default", pattern=WORD_PATTERN, description="Your name for the forecast model.")
    model_climatology: Sources | None = Field(
        None, description="Past runs of that model. Their mean error by lead is removed."
    )


class AliasRequest(Spec):
    classification: Id


class SurfaceRequest(SurfaceSpec):
    dataset: Id = Field(description="A dataset of temperature, rain or anything else.")


class WithSurfaces(Named):
    surface: list[SurfaceRequest] = Field(
        [], max_length=MAX_SURFACES, description="The weather that the types should separate."
    )

    @property
    def surface_inputs(self) -> dict[str, str]:
        return {surface.dataset: "dataset" for surface in self.surface}


class EvaluationRequest(WithSurfaces):
    classifications: list[Id] = Field(min_length=1, max_length=MAX_MEMBERS)
    stability: StabilitySpec | None = None

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(self.classifications)) < len(self.classifications):
            raise ValueError("name each of the classifications once")
        return self


class StudyRequest(StudySpec, Training, WithSurfaces):
    @model_validator(mode="after")
    def _labels_are_names(self) -> Self:
        if any(method.label and not re.fullmatch(_PRINTABLE, method.label) for method in self.methods or ()):
            raise ValueError("a label may hold no control characters")
        return self


class Renaming(Spec):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80, pattern=_PRINTABLE)]


class Stored(BaseModel):
    id: str
    created_at: datetime

    @classmethod
    def of(cls, row: Row[Any], **details: Any) -> Self:
        columns = row._asdict()
        return cls.model_validate(columns | (columns.get("result") or {}) | details)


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
    spec: ClassificationRequest | ImportedSpec | ModelRequest
    summary: Summary | None = None
    trained: Period | None = Field(None, description="The first and the last day of the fit.")
    provenance: Provenance | None = None


class Composite(Computed):
    classification: str
    spec: CompositeRequest
    days: list[int] | None = Field(None, description="How many of each type's days the dataset has.")


class ListedEvaluation(Computed):
    spec: EvaluationRequest
    featured: tuple[str, str] | None = Field(None, description="The pair that figures show by default.")
    provenance: EvaluationProvenance | None = None


class Evaluation(ListedEvaluation):
    results: list[Result] | None = None
    comparisons: list[Comparison] | None = None
    choice_of_k: list[ChoiceOfK] | None = None
    rankings: Rankings | None = None


class Study(Computed):
    classifications: list[str]
    evaluation: str
    spec: StudyRequest
    rankings: Rankings | None = None
    provenance: Provenance | None = None


class Types(BaseModel):
    classification: str
    types: list[TypeInfo]


def _optional(description: str) -> Any:
    return Field(None, description=description, exclude_if=lambda given: given is None)


class Day(BaseModel):
    date: Date
    type: int | None
    status: Literal["final", "provisional", "forecast"] | None
    distance: float | None
    runner_up: int | None
    outlier: bool | None
    flags: list[str]
    reason: str | None = Field(description="Why the day has no type.")
    indices: dict[str, float | None] | None = _optional("The method's own figures, if it has any.")


class TimelineDay(Day):
    system: str | None = _optional("Of a forecast day, as are the fields below.")
    start: str | None = _optional("When its run started, in UTC.")
    lead_days: int | None = _optional("0 is the day on which the run starts.")
    members: int | None = _optional("Those that have this day.")
    probabilities: dict[str, float] | None = _optional("Each type's share of the members.")


class OneDay(TimelineDay):
    classification: str


class LatestDay(Day):
    classification: str
    age_days: int | None = Field(
        description="Days to today in UTC, or to `as_of`. Null in a model's calendar."
    )


class Revision(Day):
    arrived_at: datetime


class Revisions(BaseModel):
    classification: str
    revisions: list[Revision]


class Catalogue(BaseModel):
    classification: str
    calendar: str
    days: list[TimelineDay]


class ListedAssignment(Computed):
    classification: str
    spec: AssignmentRequest
    published: Published | None = None


class Assignment(ListedAssignment):
    summary: AssignmentSummary | None = None
    days: list[Day] | None = Field(None, description="As they were typed, whatever the catalogue kept.")


class ListedForecast(Computed):
    classification: str
    spec: ForecastRequest


class Forecast(ListedForecast):
    runs: list[ForecastRun] | None = None


class Verification(BaseModel):
    classification: str
    system: str
    runs: int
    leads: list[LeadSkill]


class Alias(Stored):
    name: str
    classification: str
    updated_at: datetime


class MethodInfo(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="A JSON Schema.")


class PresetInfo(BaseModel):
    name: str
    description: str
    preprocessing: dict[str, Any]
    stability: StabilitySpec | None
    methods: list[dict[str, Any]] = Field(description="As a study's `methods` would give them.")
    featured: tuple[str, str] = Field(description="The labels of the pair that figures show by default.")


class Methods(BaseModel):
    methods: list[MethodInfo]
    presets: list[PresetInfo]
