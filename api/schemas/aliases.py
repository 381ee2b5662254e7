"""An alias, and the request that sets it."""

from datetime import datetime

from api.schemas.answers import Stored
from api.schemas.text import Id
from ctc_engine.specs.base import Spec


class AliasRequest(Spec):
    classification: Id


class Alias(Stored):
    name: str
    classification: str
    updated_at: datetime
