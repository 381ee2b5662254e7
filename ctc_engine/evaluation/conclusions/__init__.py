"""An evaluation in plain sentences, which every interface carries as they are."""

from collections.abc import Mapping

from ctc_engine.classification.classification import Classification
from ctc_engine.evaluation.conclusions import omissions, setting, verdicts
from ctc_engine.specs.evaluation import Conclusions, Evaluation
from ctc_engine.text.display import by_label


def conclude(evaluation: Evaluation, classifications: Mapping[str, Classification]) -> Conclusions:
    """`classifications` go by the evaluation's keys."""
    labelled = {result.label: classifications[result.classification] for result in evaluation.results}
    return Conclusions(
        data=by_label({label: setting.data(one) for label, one in labelled.items()})
        + setting.surfaces(evaluation.results[0]),
        preprocessing=by_label({label: setting.preprocessing(one) for label, one in labelled.items()}),
        findings=verdicts.findings(evaluation)
        + by_label({label: setting.sizes(one) for label, one in labelled.items()}),
        left_out=omissions.left_out(evaluation),
        terms=verdicts.terms(evaluation),
        winners=verdicts.winners(evaluation),
    )
