"""Lamb types at every grid point."""

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.lamb_grid import LambGridSummary
from ctc_store.records.results import EvaluationProvenance


class LambGrid(Computed):
    summary: LambGridSummary | None = None
    provenance: EvaluationProvenance | None = None
