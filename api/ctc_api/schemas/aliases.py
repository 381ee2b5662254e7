"""An alias, and the request that sets it."""

from datetime import datetime

from ctc_api.schemas.answers import Stored
from ctc_engine.specs.base import Spec
from ctc_store.payloads.forms import Id


class AliasRequest(Spec):
    classification: Id


class Alias(Stored):
    name: str
    classification: str
    updated_at: datetime
