"""Every evaluation of some classifications, sharing the work between those on the same prepared days."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.data.field import Field
from ctc_engine.evaluation import chance
from ctc_engine.evaluation.comparison import compare_all
from ctc_engine.evaluation.conclusions import conclude
from ctc_engine.evaluation.metrics import Rivals, Scores, score
from ctc_engine.evaluation.noise import catalogues
from ctc_engine.evaluation.noise.folds import Folds, enough
from ctc_engine.evaluation.noise.seeds import Reseeding, runs_of
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.evaluation.ranking import Entrant, rankings
from ctc_engine.evaluation.seasonality import seasonality
from ctc_engine.evaluation.separability import Surface, separability
from ctc_engine.evaluation.stability import Refitted, recall, refits
from ctc_engine.evaluation.transitions import transitions
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.evaluation import Evaluation, Result, Separability, Stability, StabilitySpec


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


class _Scored(NamedTuple):
    scores: Scores
    alternatives: np.ndarray | None
    """The labels that other seeds give, if it is to be ranked."""
    reseeded: float | None
    """Its macro recall with only the seed changed, if its stability is asked for."""


class _Drawn(NamedTuple):
    scores: chance.Scores
    subjects: list[Subject]
    """Those of the same prepared days, with as many types."""


@reproducible
def evaluate(
    subjects: Sequence[Subject],
    surfaces: Sequence[Surface] = (),
    stability: StabilitySpec | None = None,
    preparations: Preparations | None = None,
) -> Evaluation:
    """Evaluate on the training days. Subjects of one dataset should share one `Field`."""
    split, refitted = (0.5, [one for one in subjects if one.stability]) if stability else (1, [])
    folds = Folds.of(np.unique(np.concatenate([one.classification.catalogue.dates for one in subjects])))
    with progress.stage("separability", 0, 0.02):
        separated = [[separability(one.classification.catalogue, s) for s in surfaces] for one in subjects]
    with progress.stage("metrics", 0.02, split):
        scored, drawn = _scores(subjects, refitted, surfaces, folds, preparations or Preparations())
    with progress.stage("stability", split, 1):
        stable = _stabilities(refitted, stability) if stability else {}

    def entrant(one: Subject, weather: list[Separability]) -> Entrant:
        (scores, alternatives, reseeded), again = scored[one], stable.get(one, {})
        catalogue, summary = one.classification.catalogue, one.classification.summary
        kept = {
            along: found.refit.model_copy(update={"reseeded": reseeded}) for along, found in again.items()
        }
        result = Result(
            classification=one.key,
            label=one.label,
            method=one.classification.model.spec.method.name,
            k=summary.k,
            units=summary.units,
            metrics=scores.year,
            seasons=scores.seasons,
            runs=scores.runs,
            persistence=persistence(catalogue, summary.k),
            against_chance=transitions(catalogue.dates, catalogue.calendar, catalogue.types, summary.k),
            seasonality=seasonality(catalogue, summary.k, one.classification.model.spec.selection),
            separability=weather,
            stability=Stability(**kept) if kept else None,
        )
        if alternatives is None:
            return Entrant(result, one.classification, {})
        typed = {along: found.catalogue for along, found in again.items() if found.catalogue}
        noise = catalogues.noise(catalogue, alternatives, surfaces, typed, folds)
        return Entrant(result, one.classification, scores.noise | noise)

    entrants = list(map(entrant, subjects, separated))
    classifications = {one.key: one.classification for one in subjects}
    results = {one: entrant.result for one, entrant in zip(subjects, entrants, strict=True)}
    found = Evaluation(
        results=list(results.values()),
        comparisons=compare_all(classifications),
        rankings=rankings(entrants),
        chance=[chance.judged(scores, [results[one] for one in alike]) for scores, alike in drawn],
    )
    found.conclusions = conclude(found, classifications)
    return found


def _scores(
    subjects: Sequence[Subject],
    refitted: list[Subject],
    surfaces: Sequence[Surface],
    folds: Folds,
    preparations: Preparations,
) -> tuple[dict[Subject, _Scored], list[_Drawn]]:
    groups, sizes = defaultdict(list), Counter(one.classification.summary.k for one in subjects)
    for one in subjects:
        model, days = one.classification.model, one.classification.catalogue.dates
        groups[
            preparations.as_trained(one.field, model.spec, model.preparation, days), days.tobytes()
        ].append(one)
    scored: dict[Subject, _Scored] = {}
    drawn: list[_Drawn] = []
    for (whole, _), group in progress.steps(list(groups.items())):
        # A catalogue may lack some of the selected days.
        prepared = whole.on(group[0].classification.catalogue.dates)
        labels = [one.classification.catalogue.types - 1 for one in group]
        rivals, reseeded = Rivals(folds, {}), {}
        with progress.stage("other seeds", 0, 0.4):
            for row, one in enumerate(progress.steps(group)):
                seeds = Reseeding(one.classification, prepared)
                if sizes[one.classification.summary.k] > 1 and enough(folds.worth(prepared.dates)):
                    rivals.alternatives[row] = seeds.alternatives()
                if one in refitted:
                    reseeded[one] = recall(labels[row], seeds.other())
        runs = [runs_of(one.classification) if one.keep_runs else None for one in group]
        with progress.stage("", 0.4, 0.9):
            for row, (one, scores) in enumerate(
                zip(group, score(prepared, labels, runs, rivals), strict=True)
            ):
                scored[one] = _Scored(scores, rivals.alternatives.get(row), reseeded.get(one))
        with progress.stage("chance", 0.9, 1):
            drawn += _by_chance(prepared, {one: scored[one].scores for one in group}, surfaces)
        prepared.maps.memory.clear()
    return scored, sorted(drawn, key=lambda one: one.subjects[0].classification.summary.k)


def _by_chance(prepared: Prepared, group: dict[Subject, Scores], surfaces: Sequence[Surface]) -> list[_Drawn]:
    by_k, found = defaultdict(list), []
    for one in group:
        if 1 < (k := one.classification.summary.k) < len(prepared.dates):
            by_k[k].append(one)
    for k, alike in progress.steps(list(by_k.items())):
        first, wsd = alike[0].classification, group[alike[0]].year.wsd
        labels = chance.drawn(prepared.maps, k, first.model.spec.seed)
        found.append(_Drawn(chance.scored(prepared.maps, labels, first.catalogue, wsd, surfaces), alike))
    return found


def _stabilities(subjects: list[Subject], spec: StabilitySpec) -> dict[Subject, dict[str, Refitted]]:
    found: dict[Subject, dict[str, Refitted]] = {one: {} for one in subjects}
    originals = [(one.classification, one.field) for one in subjects]
    for along, factor in progress.steps([(along, factor) for along, factor in spec if factor]):
        for one, refit in zip(subjects, refits(originals, along, factor), strict=True):
            found[one][along] = refit
    return found
