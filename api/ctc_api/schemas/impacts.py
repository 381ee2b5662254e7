"""What weather the types bring."""

from pydantic import Field

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.impact import ImpactChange, ImpactSummary, SeriesTest, TypeImpact
from ctc_store.records.results import EvaluationProvenance


class ListedImpact(Computed):
    classification: str
    summary: ImpactSummary | None = None
    findings: list[str] | None = Field(None, description="In plain sentences.")
    provenance: EvaluationProvenance | None = None


class Impact(ListedImpact):
    """Of more than 1,000 series the tables are null, and `impact.nc` has them."""

    table: list[TypeImpact] | None = None
    tests: list[SeriesTest] | None = None
    change: list[ImpactChange] | None = None
