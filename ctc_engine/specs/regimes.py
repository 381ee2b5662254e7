"""What regime indices tell."""

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date


class LifeCycle(BaseModel):
    """Days in a row on which a type's index is above the threshold. Those of several types may overlap."""

    type: int
    onset: Date
    maximum: Date
    decay: Date = Field(description="Its last day so far.")
    days: int
    peak: float = Field(description="The index on the day of its maximum.")
