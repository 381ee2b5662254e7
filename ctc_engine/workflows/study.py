"""A study: each method fitted to days that are prepared once, then all evaluated and ranked together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import fit
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.choice_of_k import choose
from ctc_engine.evaluation.classifiability import leading_scores
from ctc_engine.evaluation.conclusions import conclude
from ctc_engine.evaluation.evaluate import Subject, evaluate
from ctc_engine.evaluation.separability import Surface
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations, prepare
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows import memory
from ctc_engine.workflows.allowance import LOCAL, Allowance


@dataclass(frozen=True, eq=False)
class Study:
    spec: StudySpec
    classifications: dict[str, Classification]
    """By the key that the evaluation uses, in the order of `spec.members()`."""
    evaluation: Evaluation


@reproducible
def run_study(
    field: Field,
    spec: StudySpec,
    surfaces: Sequence[Surface] = (),
    keys: Sequence[str] | None = None,
    allowance: Allowance = LOCAL,
) -> Study:
    """Results call each member by its label, or by its entry in `keys`."""
    members, preparations, subjects = spec.members(), Preparations(), []
    memory.check(field, [member.spec for member in members], allowance.memory_bytes, evaluated=True)
    split = 0.5 if spec.stability else 0.75
    with progress.stage("", 0, split):
        for key, member in zip(keys or [m.label for m in members], progress.steps(members), strict=True):
            try:
                with progress.stage(f"fitting {member.label}", 0, 1):
                    found = fit(preparations.of(field, member.spec), member.spec)
            except InputError as error:
                raise InputError(error.code, f"{member.label}: {error}") from None
            subjects.append(Subject(key, member.label, found, field, member.keep_runs, member.stability))
    ranges = list(dict.fromkeys(member.k_range for member in members if member.k_range))
    # The scores are taken now, because evaluating frees the reductions that they come from.
    scores = _without_annual_cycle(field, members[0].spec, preparations) if ranges else np.empty(0)
    end = 0.85 if ranges else 1
    with progress.stage("", split, end):
        evaluation = evaluate(subjects, surfaces, spec.stability, preparations)
    with progress.stage("choosing k", end, 1):
        for name in progress.steps(ranges):
            pairs = zip(members, evaluation.results, strict=True)
            results = {member.spec.method.k: result for member, result in pairs if member.k_range == name}
            evaluation.choice_of_k.append(choose(name, results, scores, spec.seed))
    classifications = {one.key: one.classification for one in subjects}
    if ranges:
        evaluation.conclusions = conclude(evaluation, classifications)
    return Study(spec, classifications, evaluation)


def _without_annual_cycle(field: Field, spec: ClassificationSpec, preparations: Preparations) -> np.ndarray:
    """The days' leading scores. The seasons cluster better than any red noise, and would be recommended.

    So would the two ends of the leading EOF, towards which standardising each map drives the days.
    """
    prepared, by_map = preparations.of(field, spec, pca=False), spec.preprocessing.normalise == "map"
    if by_map or any(one.anomaly != "seasonal" for one in prepared.preparation.variables):
        plain = {"anomaly": "seasonal"} | ({"normalise": "none"} if by_map else {})
        prepared = prepare(field, spec.selection, spec.preprocessing.model_copy(update=plain))
    return leading_scores(prepared.maps)
