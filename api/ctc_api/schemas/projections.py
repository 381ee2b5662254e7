"""A projection, and a classification's trends."""

from pydantic import BaseModel, Field

from ctc_api.schemas.answers import Computed, JobError
from ctc_engine.specs.projection import ModelSummary, TypeAgreement, TypeBias, TypeChange, TypeTransitions
from ctc_engine.specs.trends import Trends
from ctc_store.queueing.jobs import Status


class CatalogueTrends(Trends):
    classification: str


class ModelJob(BaseModel):
    """The job that reads and types one model."""

    label: str
    job: str
    status: Status
    error: JobError | None


class ListedProjection(Computed):
    classification: str


class Projection(ListedProjection):
    jobs: list[ModelJob] = Field(description="From the start. If one fails, so does the projection.")
    findings: list[str] | None = Field(None, description="What was found, in plain sentences.")
    notes: list[str] | None = None
    units: str | None = None
    models: list[ModelSummary] | None = None
    table: list[TypeBias] | None = None
    change: list[TypeChange] | None = Field(None, description="Empty without `periods`.")
    transitions: list[TypeTransitions] | None = None
    agreement: list[TypeAgreement] | None = None
