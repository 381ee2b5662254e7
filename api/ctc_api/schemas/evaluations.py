"""An evaluation."""

from pydantic import Field

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.evaluation import Chance, ChoiceOfK, Comparison, Conclusions, Place, Result
from ctc_store.records.results import EvaluationProvenance

Rankings = dict[str, list[Place]]


class ListedEvaluation(Computed):
    featured: tuple[str, str] | None = Field(None, description="The pair that figures show by default.")
    provenance: EvaluationProvenance | None = None


class Evaluation(ListedEvaluation):
    conclusions: Conclusions | None = None
    results: list[Result] | None = None
    comparisons: list[Comparison] | None = None
    choice_of_k: list[ChoiceOfK] | None = None
    rankings: Rankings | None = None
    chance: list[Chance] | None = None
