"""An evaluation, and the request for one."""

from typing import Self

from pydantic import Field, model_validator

from api.schemas.answers import Computed
from api.schemas.requests import Named
from api.schemas.text import Id
from ctc_engine.specs.evaluation import ChoiceOfK, Comparison, Place, Result, StabilitySpec, SurfaceSpec
from ctc_engine.specs.study import MAX_MEMBERS
from ctc_store.results import EvaluationProvenance

MAX_SURFACES = 10
Rankings = dict[str, list[Place]]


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


class ListedEvaluation(Computed):
    spec: EvaluationRequest
    featured: tuple[str, str] | None = Field(None, description="The pair that figures show by default.")
    provenance: EvaluationProvenance | None = None


class Evaluation(ListedEvaluation):
    results: list[Result] | None = None
    comparisons: list[Comparison] | None = None
    choice_of_k: list[ChoiceOfK] | None = None
    rankings: Rankings | None = None
