"""A classification and its types."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.base import Period, Spec
from ctc_engine.specs.classification import Summary, TypeInfo
from ctc_store.payloads.forms import PRINTABLE
from ctc_store.records.results import Provenance


class Classification(Computed):
    summary: Summary | None = None
    trained: Period | None = Field(None, description="The first and the last day of the fit.")
    provenance: Provenance | None = None


class Renaming(Spec):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80, pattern=PRINTABLE)]


class Types(BaseModel):
    classification: str
    types: list[TypeInfo]
