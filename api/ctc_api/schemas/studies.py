"""A study."""

from ctc_api.schemas.answers import Computed
from ctc_api.schemas.evaluations import Rankings
from ctc_engine.specs.evaluation import Chance, Conclusions
from ctc_store.records.results import Provenance


class Study(Computed):
    classifications: list[str]
    evaluation: str
    conclusions: Conclusions | None = None
    rankings: Rankings | None = None
    chance: list[Chance] | None = None
    provenance: Provenance | None = None
