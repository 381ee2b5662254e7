"""The items of a classification's feed."""

from datetime import datetime

from pydantic import BaseModel, Field

from ctc_api.schemas.desk.catalogues import TimelineDay
from ctc_engine.specs.base import Date
from ctc_engine.specs.day import optional
from ctc_engine.specs.forecast import Start
from ctc_store.records.updates import Kind


class Update(BaseModel):
    cursor: str = Field(description="As `since`, it gives all that follows this item.")
    kind: Kind
    classification: str
    arrived_at: datetime = Field(description="The first `as_of` that is sure to show it.")
    date: Date | None = optional("Of a day, or of its withdrawal.")
    system: str | None = optional("Of a run, or of its withdrawal.")
    start: Start | None = optional("Of a run, or of its withdrawal.")
    type: int | None = optional("The type that was renamed.")
    name: str | None = optional("That type's new name.")
    systems: list[str] | None = optional("The new order of preference.")
    previous: str | None = optional("The classification that the alias left.")
    forced: bool | None = optional("Whether the move changed what the alias's numbers mean.")
    whole: bool = Field(description="Whether `timeline` takes the place of all days that came before.")
    timeline: list[TimelineDay] = Field(description="The days that it touched, as they stood just after it.")


class Updates(BaseModel):
    items: list[Update]
    next: str = Field(description="The next request's `since`. It is never null.")
