from ctc_engine.plots import evaluation_figure
from ctc_engine.report import evaluation_report
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise


def test_the_evidence_for_k_is_drawn_and_its_reason_reported():
    study = run_study(noise(150, 6, 7, 1.5), StudySpec(methods=[{"name": "ward", "k": [2, 3, 5]}]))
    (choice,) = study.evaluation.choice_of_k
    left, right, dips = evaluation_figure("choice_of_k", study.evaluation, study.classifications).axes
    assert left.lines[1].get_xydata().tolist() == [[size.k, size.red_noise_90] for size in choice.sizes]
    assert right.lines[0].get_xydata().tolist() == [[size.k, size.gap] for size in choice.sizes]
    assert dips.lines[0].get_xydata().tolist() == [[size.k, size.dip] for size in choice.sizes]
    assert choice.reason[:18] in evaluation_report(
        study.evaluation, study.classifications, title="", settings={}
    )
