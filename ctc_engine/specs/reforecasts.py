"""Past runs of a forecast model, kept to remove its mean error from later ones."""

from pydantic import BaseModel, Field


class ReforecastSummary(BaseModel):
    runs: int
    first_start: str
    last_start: str
    days: int = Field(description="Of the longest run.")
    serves: list[str] = Field(
        description="The times of year, as MM-DD/MM-DD, at which these runs alone have enough years.",
        examples=[["12-31/01-30"]],
    )
    notes: list[str]
