"""Score and compare classifications that are already fitted."""

from collections.abc import Sequence

from ctc_engine.evaluation.evaluate import Subject
from ctc_engine.evaluation.evaluate import evaluate as score_all
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.evaluation import Evaluation, StabilitySpec
from ctc_engine.workflows import memory
from ctc_engine.workflows.allowance import LOCAL, Allowance


def evaluate(
    subjects: Sequence[Subject],
    surfaces: Sequence[Surface],
    stability: StabilitySpec | None,
    allowance: Allowance = LOCAL,
) -> Evaluation:
    for one in subjects:
        memory.check(one.field, [one.classification.model.spec], allowance.memory_bytes, evaluated=True)
    return score_all(subjects, surfaces, stability)
