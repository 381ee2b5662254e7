"""An assignment."""

from pydantic import Field

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.assignment import AssignmentSummary
from ctc_engine.specs.day import NamedDay
from ctc_store.records.days.publishing import Published


class ListedAssignment(Computed):
    classification: str
    published: Published | None = None


class Assignment(ListedAssignment):
    summary: AssignmentSummary | None = None
    days: list[NamedDay] | None = Field(None, description="As they were typed, whatever the catalogue kept.")
