"""One payload for each kind of job."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import PRINTABLE
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.evaluation import StabilitySpec, SurfaceSpec
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.specs.impact import ImpactSpec
from ctc_engine.specs.lamb_grid import LambGridSpec
from ctc_engine.specs.methods import file_among
from ctc_engine.specs.study import MAX_MEMBERS, StudySpec
from ctc_store.payloads.forms import WORD_PATTERN, Id
from ctc_store.payloads.parts import Named, NewData, Sources, Training, Variables

MAX_SURFACES = 10


class DatasetRequest(DatasetSpec, Sources, Named):
    pass


class ClassificationRequest(ClassificationSpec, Training, Named):
    catalogue: Id | None = Field(
        None, description="For the method `imported`: the id of an uploaded catalogue."
    )
    patterns: Id | None = Field(
        None, description="For the method `patterns`: the id of an uploaded file of maps."
    )
    match: Id | None = Field(
        None,
        description="A classification or alias whose numbers and names the new types take. "
        "On the same grid, its published days are typed again too.",
    )

    @property
    def file(self) -> str | None:
        """The upload that the method's types come from."""
        return file_among(self.method, catalogue=self.catalogue, patterns=self.patterns)

    @model_validator(mode="after")
    def _file_suits_method(self) -> Self:
        _ = self.file
        return self


class ModelRequest(Named):
    file: Id = Field(description="The id of an uploaded `model.nc`.")


class CompositeRequest(Named):
    dataset: Id = Field(description="A gridded dataset of any quantity, on any grid.")


class ImpactRequest(ImpactSpec, Named):
    dataset: Id = Field(description="Stations or a grid, of temperature, rain or anything else.")


class LambGridRequest(LambGridSpec, Named):
    dataset: Id = Field(description="A gridded dataset of sea-level pressure.")


class SurfaceRequest(SurfaceSpec):
    dataset: Id = Field(description="A dataset of temperature, rain or anything else.")


class WithSurfaces(Named):
    surface: list[SurfaceRequest] = Field(
        [], max_length=MAX_SURFACES, description="The weather that the types should separate."
    )

    @property
    def surface_inputs(self) -> dict[str, str]:
        return {surface.dataset: "dataset" for surface in self.surface}


class EvaluationRequest(WithSurfaces):
    classifications: list[Id] = Field(min_length=1, max_length=MAX_MEMBERS)
    stability: StabilitySpec | None = None

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(self.classifications)) < len(self.classifications):
            raise ValueError("name each of the classifications once")
        return self


class StudyRequest(StudySpec, Training, WithSurfaces):
    @model_validator(mode="after")
    def _labels_are_names(self) -> Self:
        if any(method.label and not re.fullmatch(PRINTABLE, method.label) for method in self.methods or ()):
            raise ValueError("a label may hold no control characters")
        return self


class AssignmentRequest(AssignmentSpec, Variables, NewData):
    member: Annotated[int | None, DatasetSpec.model_fields["member"]] = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.files, self.paths, self.urls, self.dataset].count(None) != 3:
            raise ValueError("give one of `files`, `paths`, `urls` and `dataset`")
        reading = self.variable, self.quantity, self.level, self.units, self.accumulation, self.member
        if self.dataset and any(given is not None for given in reading):
            raise ValueError("a dataset is read already, so of the reading fields only `period` applies")
        return self


class ForecastRequest(ForecastSpec, NewData):
    system: str = Field("default", pattern=WORD_PATTERN, description="Your name for the forecast model.")
    model_climatology: Sources | None = Field(
        None, description="Ten years or more of that model's runs. Their mean error by lead is removed."
    )
    use_reforecasts: bool = Field(
        True, description="Without `model_climatology`, use the reforecasts that are kept for the system."
    )
    replace: bool = Field(
        False, description="Replace a run of this start even if it has more days or members."
    )
