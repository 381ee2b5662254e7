"""An alias, and the request that sets it."""

from datetime import datetime

from pydantic import BaseModel, Field

from ctc_api.schemas.answers import Stored
from ctc_engine.specs.base import Spec
from ctc_store.payloads.forms import Id


class AliasRequest(Spec):
    classification: Id
    force: bool = Field(False, description="Move it even if that changes what its types' numbers mean.")


class Alias(Stored):
    name: str
    classification: str
    updated_at: datetime


class AliasMove(BaseModel):
    classification: str = Field(description="It may have been deleted since.")
    arrived_at: datetime = Field(description="The first `as_of` that follows this move.")
    forced: bool = Field(description="Whether it changed what the numbers mean.")


class AliasHistory(BaseModel):
    name: str
    items: list[AliasMove]
