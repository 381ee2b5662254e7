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


class ListedLifeCycle(LifeCycle):
    name: str = Field(description="That of its type, as it is now.")
    complete: bool = Field(description="False if it meets a gap or a provisional day, and so may be longer.")


LIFE_CYCLE_COLUMNS = "type", "name", "onset", "maximum", "decay", "days", "peak", "complete"
