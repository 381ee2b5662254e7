"""Another dataset's mean maps, and the request for them."""

from pydantic import Field

from api.schemas.answers import Computed
from api.schemas.requests import Named
from api.schemas.text import Id


class CompositeRequest(Named):
    dataset: Id = Field(description="A gridded dataset of any quantity, on any grid.")


class Composite(Computed):
    classification: str
    spec: CompositeRequest
    days: list[int] | None = Field(None, description="How many of each type's days the dataset has.")
