"""The payloads that keep a forecast system's past runs."""

from pydantic import Field

from ctc_engine.specs.base import Spec
from ctc_store.payloads.forms import WORD_PATTERN, Id
from ctc_store.payloads.parts import NewData


class ReforecastRequest(NewData):
    system: str = Field("default", pattern=WORD_PATTERN, description="The system whose runs they correct.")
    replace: bool = Field(
        False, description="Once these are read, use none of its earlier sets. Otherwise they add to those."
    )


class CarriedReforecasts(Spec):
    """What a refit takes over when an alias moves to it."""

    system: str
    replace: bool
    carried: list[Id]
