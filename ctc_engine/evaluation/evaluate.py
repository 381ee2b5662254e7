"""Every evaluation of some classifications, sharing the work between those on the same prepared days."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.data.field import Field
from ctc_engine.evaluation.comparison import compare_all
from ctc_engine.evaluation.metrics import Scores, score
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.evaluation.ranking import rankings
from ctc_engine.evaluation.seasonality import seasonality
from ctc_engine.evaluation.separability import Surface, separability
from ctc_engine.evaluation.stability import refits
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.specs.evaluation import Evaluation, Result, Stability, StabilitySpec


@dataclass(frozen=True, eq=False)
class Subject:
    """A classification to evaluate, with the field that it was trained on."""

    key: str
    """What results call it: an id, or its label again."""
    label: str
    classification: Classification
    field: Field
    keep_runs: bool = False
    stability: bool = True


@reproducible
def evaluate(
    subjects: Sequence[Subject],
    surfaces: Sequence[Surface] = (),
    stability: StabilitySpec | None = None,
    preparations: Preparations | None = None,
) -> Evaluation:
    """Evaluate on the training days. Subjects of one dataset should share one `Field`."""
    split = 0.4 if stability else 1
    with progress.stage("separability", 0, 0.02):
        separated = [[separability(one.classification.catalogue, s) for s in surfaces] for one in subjects]
    with progress.stage("metrics", 0.02, split):
        scores = _scores(subjects, preparations or Preparations())
    with progress.stage("stability", split, 1):
        stable = _stabilities([one for one in subjects if one.stability], stability) if stability else {}
    results = [
        Result(
            classification=one.key,
            label=one.label,
            method=one.classification.model.spec.method.name,
            k=(k := one.classification.summary.k),
            units=one.classification.summary.units,
            metrics=scores[one].year,
            seasons=scores[one].seasons,
            runs=scores[one].runs,
            persistence=persistence(one.classification.catalogue, k),
            seasonality=seasonality(one.classification.catalogue, k),
            separability=weather,
            stability=stable.get(one),
        )
        for one, weather in zip(subjects, separated, strict=True)
    ]
    comparisons = compare_all({one.key: one.classification for one in subjects})
    return Evaluation(results=results, comparisons=comparisons, rankings=rankings(results))


def _scores(subjects: Sequence[Subject], preparations: Preparations) -> dict[Subject, Scores]:
    groups = defaultdict(list)
    for one in subjects:
        model, days = one.classification.model, one.classification.catalogue.dates
        groups[
            preparations.as_trained(one.field, model.spec, model.preparation, days), days.tobytes()
        ].append(one)
    scores: dict[Subject, Scores] = {}
    for (whole, _), group in progress.steps(list(groups.items())):
        # A catalogue may lack some of the selected days.
        prepared = whole.on(group[0].classification.catalogue.dates)
        labels = [one.classification.catalogue.types - 1 for one in group]
        runs = [one.classification.runs if one.keep_runs else None for one in group]
        scores |= zip(group, score(prepared, labels, runs), strict=True)
        prepared.maps.memory.clear()
    return scores


def _stabilities(subjects: list[Subject], spec: StabilitySpec) -> dict[Subject, Stability]:
    found = {one: Stability() for one in subjects}
    originals = [(one.classification, one.field) for one in subjects]
    for along, factor in progress.steps([(along, factor) for along, factor in spec if factor]):
        for one, refit in zip(subjects, refits(originals, along, factor), strict=True):
            setattr(found[one], along, refit)
    return found
