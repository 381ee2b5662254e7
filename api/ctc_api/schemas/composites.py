"""Another dataset's mean maps."""

from pydantic import Field

from ctc_api.schemas.answers import Computed


class Composite(Computed):
    classification: str
    days: list[int] | None = Field(None, description="How many of each type's days the dataset has.")
