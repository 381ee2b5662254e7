"""An assignment, and the request for one."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from api.schemas.answers import Computed
from api.schemas.catalogues import Day
from api.schemas.requests import NewData, Variables
from ctc_engine.specs.assignment import AssignmentSpec, AssignmentSummary
from ctc_engine.specs.dataset import DatasetSpec
from ctc_store.publishing import Published


class AssignmentRequest(AssignmentSpec, Variables, NewData):
    member: Annotated[int | None, DatasetSpec.model_fields["member"]] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.files, self.paths, self.dataset].count(None) != 2:
            raise ValueError("give one of `files`, `paths` and `dataset`")
        reading = self.variable, self.quantity, self.level, self.units, self.accumulation, self.member
        if self.dataset and any(given is not None for given in reading):
            raise ValueError("a dataset is read already, so of the reading fields only `period` applies")
        return self


class ListedAssignment(Computed):
    classification: str
    spec: AssignmentRequest
    published: Published | None = None


class Assignment(ListedAssignment):
    summary: AssignmentSummary | None = None
    days: list[Day] | None = Field(None, description="As they were typed, whatever the catalogue kept.")
