"""A classification and its types, and the requests that fit, import and rename them."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from api.schemas.answers import Computed
from api.schemas.requests import Named, Training
from api.schemas.text import PRINTABLE, Id
from ctc_engine.specs.base import Period, Spec
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo
from ctc_store.results import Provenance


class ClassificationRequest(ClassificationSpec, Training, Named):
    catalogue: Id | None = Field(
        None, description="For the method `imported`: the id of an uploaded catalogue."
    )

    @model_validator(mode="after")
    def _catalogue_is_imported(self) -> Self:
        if (self.method.name == "imported") != bool(self.catalogue):
            raise ValueError("`catalogue` and the method `imported` go together")
        return self


class ModelRequest(Named):
    file: Id = Field(description="The id of an uploaded `model.nc`.")


class ImportedSpec(ClassificationSpec, ModelRequest):
    pass


class Classification(Computed):
    spec: ClassificationRequest | ImportedSpec | ModelRequest
    summary: Summary | None = None
    trained: Period | None = Field(None, description="The first and the last day of the fit.")
    provenance: Provenance | None = None


class Renaming(Spec):
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80, pattern=PRINTABLE)]


class Types(BaseModel):
    classification: str
    types: list[TypeInfo]
