"""Typed specs, wherever a dict is taken."""

import json

import pytest
from pydantic import ValidationError

import ctc_engine as ctc
from ctc_engine import synthetic

FIELD = ctc.read(synthetic.pressure(days=90, step=10))


def test_each_way_of_giving_a_spec_gives_the_same_one():
    method = ctc.Kmeans(k=3, restarts=2)
    parts = {"selection": ctc.Selection(every=2), "preprocessing": ctc.Preprocessing(pca=4), "seed": 7}
    whole = ctc.ClassificationSpec(method=method, **parts)
    fits = [
        ctc.fit(FIELD, "kmeans", k=3, restarts=2, selection={"every": 2}, preprocessing={"pca": 4}, seed=7),
        ctc.fit(FIELD, method, **parts),
        ctc.fit(FIELD, whole),
    ]
    assert [one.classification.model.spec for one in fits] == [whole] * 3
    changed = ctc.fit(FIELD, whole, k=4, seed=0).classification.model.spec
    assert (changed.method, changed.seed, changed.selection.every) == (ctc.Kmeans(k=4, restarts=2), 0, 2)
    with pytest.raises(ValidationError, match="restarts"):
        ctc.fit(FIELD, ctc.Ward(k=3), restarts=2)


def test_reading_evaluating_and_a_study_take_specs():
    spec = ctc.DatasetSpec(period=ctc.Period(end="2001-01-10"))
    assert len(ctc.read(FIELD.to_xarray(), spec).dates) == 10
    with pytest.raises(ctc.InputError, match="period can no longer"):
        ctc.read(FIELD, spec)
    study = ctc.StudySpec(methods=[ctc.Som(rows=1, cols=2, restarts=1, radius=(1, 2))], seed=3)
    (som,) = ctc.run_study(FIELD, study, seed=4).classifications.values()
    assert (som.classification.model.spec.method.radius, som.classification.model.spec.seed) == ((1, 2), 4)
    found = ctc.evaluate(som, stability=ctc.StabilitySpec(every=2))
    assert found.evaluation.results[0].stability.every.days == 45
    assert found.spec["stability"] == {"every": 2}


@pytest.mark.parametrize("options", [{"dataset": FIELD}, {"data": FIELD, "dataset": "mean"}])
def test_a_wrong_key_in_surface_is_named(options):
    with pytest.raises(ValidationError, match=r"rain\.dataset"):
        ctc.evaluate(ctc.fit(FIELD, "ward", k=2), surface={"rain": options})


def components(spec):
    return [member.spec.preprocessing.pca for member in spec.members()]


def test_a_method_overrides_the_studys_pca_and_still_does_once_stored():
    methods = [{"name": "ward", "k": 2, **own} for own in ({}, {"pca": None}, {"pca": 3}, {"pca": "none"})]
    spec = ctc.StudySpec(methods=methods, preprocessing={"pca": 5})
    assert components(spec) == [5, None, 3, None]
    assert components(ctc.StudySpec.model_validate_json(spec.model_dump_json())) == [5, None, 3, None]


def test_null_in_a_spec_that_the_first_release_stored_is_the_studys_pca():
    stored = """{"name": "ward", "k": 2, "rows": null, "cols": null, "lattices": null, "label": null,
        "pca": null, "keep_runs": false, "stability": true}"""
    assert components(ctc.StudySpec(methods=[json.loads(stored)], preprocessing={"pca": 5})) == [5]
