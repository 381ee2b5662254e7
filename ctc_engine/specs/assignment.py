"""Typing new days with a frozen model: what is asked for, and what is said of the result."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from ctc_engine.specs.base import Period, Spec
from ctc_engine.specs.evaluation import Persistence


class AssignmentSpec(Spec):
    publish: Literal["final", "provisional"] | None = Field(
        None, description="Add the days to the catalogue. Days that their producer calls preliminary stay so."
    )
    own_reference: Period | None = Field(
        None,
        description="For a climate model: take anomalies from its own climatology over this period, "
        "which removes its mean bias.",
    )

    @model_validator(mode="after")
    def _published_days_are_real(self) -> Self:
        if self.publish and self.own_reference:
            raise ValueError(
                "published days use the training climatology; leave out own_reference or publish"
            )
        return self


class Occurrence(BaseModel):
    days: int
    frequency: list[float] = Field(description="Each type's share of the days.")
    outliers: float = Field(description="The share of the days that are outliers.")
    persistence: Persistence | None


class AssignmentSummary(BaseModel):
    calendar: str
    assigned: Occurrence | None = Field(description="Of the days that lie in the training months.")
    training: Occurrence
    notes: list[str]
