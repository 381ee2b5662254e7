"""A classification and its types."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.base import PRINTABLE, Period, Spec
from ctc_engine.specs.classification import LONGEST_TYPE_NAME, Summary, TypeInfo
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.payloads.parts import Named
from ctc_store.records.results import Provenance


class Classification(Computed):
    summary: Summary | None = None
    trained: Period | None = Field(None, description="The first and the last day of the fit.")
    provenance: Provenance | None = None
    systems: list[str] | None = Field(None, description="The forecast systems, in order of preference.")


class ClassificationChange(Named):
    systems: list[Annotated[str, Field(pattern=WORD_PATTERN)]] | None = Field(
        None, max_length=100, description="The forecast systems, in order of preference. Null drops the list."
    )

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if self.systems and len(set(self.systems)) < len(self.systems):
            raise ValueError("name each of the systems once")
        return self


class Renaming(Spec):
    name: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TYPE_NAME, pattern=PRINTABLE)
    ]


class Types(BaseModel):
    classification: str
    types: list[TypeInfo]
