import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from pydantic import ValidationError
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import calinski_harabasz_score, recall_score

import ctc_engine as ctc
from ctc_engine import synthetic
from ctc_engine.classification.merged_model import recipe
from tests.engine.fields import EVERY_METHOD, anomalies, noise, part_of

FIELD = noise(420, 12, 14, 2)
TRAINING, LATER = part_of(FIELD, slice(300)), part_of(FIELD, slice(300, None))
GROUPS = {"Z": [3, 1], "B": [2]}
FLAT = {"area_weight": False}


def table_of(merged):
    return {was: number for number, types in enumerate(merged.summary.merge, 1) for was in types}


def reloaded(fitted, tmp_path):
    fitted.save(tmp_path / "model.nc")
    return ctc.load(tmp_path / "model.nc")


@pytest.fixture(scope="module")
def ward():
    return ctc.fit(TRAINING, "ward", k=6, preprocessing=FLAT)


@pytest.mark.parametrize("method", EVERY_METHOD, ids=lambda method: method["name"])
def test_a_day_is_in_the_group_of_its_type(method, tmp_path):
    own = dict(method)
    parent = ctc.fit(TRAINING, own.pop("name"), **own)
    merged = parent.merge(GROUPS)
    groups = {3: 1, 1: 1, 2: 2} | {was: was - 1 for was in range(4, parent.summary.k + 1)}
    assert merged.types.name.tolist() == ["Z", "B", *parent.types.name[3:]]
    assert merged.catalogue.type.tolist() == parent.catalogue.type.map(groups).tolist()
    theirs, ours = parent.assign(LATER), merged.assign(LATER)
    assert ours.type.tolist() == theirs.type.map(groups).tolist()
    assert ours.outlier.equals(theirs.outlier)
    second = theirs.runner_up.map(groups)
    apart = second.notna() & (second != ours.type)
    assert ours.runner_up[apart].tolist() == second[apart].tolist()
    assert not (ours.runner_up == ours.type).any()
    loaded = reloaded(merged, tmp_path)
    pd.testing.assert_frame_equal(loaded.catalogue, merged.catalogue)
    pd.testing.assert_frame_equal(loaded.assign(LATER), ours)


def test_the_groups_of_a_real_record_are_described_as_numpy_would(record):
    field = record("ncep_europe")
    parent = ctc.fit(field, "kmeans", k=8, restarts=2, preprocessing=FLAT)
    merged = parent.merge({"One": [1, 5, 8], "Two": [2, 7], "Three": [3, 4]})
    days, labels = anomalies(field), merged.catalogue.type.to_numpy(int) - 1
    centres = np.array([days[labels == label].mean(axis=0) for label in range(4)])
    distances = np.linalg.norm(days[:, None] - centres, axis=2)
    assert (distances.argmin(axis=1) != labels).mean() > 0.1  # So the nearest group would be no answer.
    assert merged.assign(field).type.tolist() == (labels + 1).tolist()
    assert merged.catalogue.distance.to_numpy() == pytest.approx(
        distances[range(len(days)), labels], abs=1e-3
    )
    ratio = calinski_harabasz_score(days, labels) * 3 / (len(days) - 4)
    assert merged.summary.ev == pytest.approx(ratio / (1 + ratio), abs=1e-6)
    assert ctc.evaluate(merged).metrics.ev.item() == pytest.approx(merged.summary.ev, abs=1e-5)
    means = [field.values[labels == label].mean(axis=0, dtype="f8") for label in range(4)]
    assert merged.composites()["mean"].values.reshape(4, -1) == pytest.approx(np.array(means), abs=1e-3)
    assert merged.types.frequency.to_numpy() == pytest.approx(np.bincount(labels) / len(labels))

    types, groups = parent.catalogue.type.to_numpy(int), np.array([1, 2, 3, 3, 1, 4, 2, 1])
    fine = np.linalg.norm(days[:, None] - [days[types == n].mean(axis=0) for n in range(1, 9)], axis=2)
    fine[labels[:, None] + 1 == groups] = np.inf
    assert merged.catalogue.runner_up.tolist() == groups[fine.argmin(axis=1)].tolist()


def test_a_merge_of_a_merge_is_one_merge(ward, tmp_path):
    first = reloaded(ward.merge({"X": [6, 2], "Y": [1, 3]}), tmp_path)
    first.save(tmp_path / "first.nc")
    twice = ctc.load(tmp_path / "first.nc", TRAINING).merge({"Big": ["y", "Type 5"]})
    once = ward.merge({"Big": [1, 3, 5], "X": [2, 6]})
    assert twice.summary.merge == [[2, 4], [1], [3]]
    assert twice.summary.ev == pytest.approx(once.summary.ev)
    pd.testing.assert_frame_equal(twice.catalogue, once.catalogue)
    pd.testing.assert_frame_equal(reloaded(twice, tmp_path).assign(LATER), once.assign(LATER))


def test_without_the_training_data_only_what_needs_it_is_lacking(ward, tmp_path):
    blind, whole = reloaded(ward, tmp_path).merge(GROUPS), ward.merge(GROUPS)
    assert blind.catalogue.distance.isna().tolist() == (whole.catalogue.type == 1).tolist()
    for column in "distance", "runner_up":
        known = blind.catalogue[column].dropna()
        assert known.tolist() == whole.catalogue[column][known.index].tolist()
    assert "Without the training data" in blind.summary.notes[1]
    assert blind.types.equals(whole.types) and blind.summary.ev == whole.summary.ev
    pd.testing.assert_frame_equal(blind.assign(LATER), whole.assign(LATER))
    assert ctc.evaluate(blind, data=TRAINING).metrics.equals(ctc.evaluate(whole).metrics)
    with pytest.raises(ctc.InputError, match="other values"):
        ctc.evaluate(blind, data=noise(300, 12, 14, 2, seed=1))


def test_only_a_merge_is_saved_in_a_format_that_earlier_versions_refuse(ward, tmp_path):
    for fitted, expected in (ward, 2), (ward.merge(GROUPS), 3):
        fitted.save(tmp_path / "model.nc")
        assert json.loads(xr.load_dataset(tmp_path / "model.nc").ctc_model)["format"] == expected


@pytest.mark.parametrize("method", ["imported", "patterns"])
def test_outside_types_merge_too(ward, method):
    own = (
        {"catalogue": ward.catalogue[["type"]]}
        if method == "imported"
        else {"patterns": ward.composites()["anomaly"]}
    )
    parent = ctc.fit(TRAINING, method, **own)
    merged = parent.merge(GROUPS)
    for theirs, ours in (parent.catalogue, merged.catalogue), (parent.assign(LATER), merged.assign(LATER)):
        assert ours.type.tolist() == theirs.type.map(table_of(merged)).tolist()


def test_a_models_frequencies_are_the_sums_of_its_types(ward):
    parent, merged = (one.project({"Later": LATER}).table for one in (ward, ward.merge(GROUPS)))
    first, second, third, *rest = parent.frequency
    assert merged.frequency.tolist() == pytest.approx([first + third, second, *rest])


def test_memberships_add_up():
    parent = ctc.fit(TRAINING, "gmm", k=3, restarts=1)
    theirs, ours = parent.assign(LATER), parent.merge(GROUPS).assign(LATER)
    assert ours.filter(like="membership").columns.tolist() == ["membership_1", "membership_2"]
    added = theirs.membership_1 + theirs.membership_3
    assert ours.membership_1.tolist() == pytest.approx(added.tolist(), abs=0.0011)


@pytest.mark.parametrize(
    "groups, no_regime", [({"A": [1, 3]}, 3), ({"Calm": [4], "B": [2, 3]}, 1), ({"Rest": [2, 4]}, None)]
)
def test_life_cycles_still_decide_each_day_and_each_member(groups, no_regime):
    maps = synthetic.pressure(days=330)
    parent = ctc.fit(maps[:300], "ward", k=3, regimes={"min_days": 3}, preprocessing={"low_pass": 5})
    merged = parent.merge(groups)
    table = table_of(merged)
    assert merged.composites()["type"].attrs.get("no_regime") == no_regime
    for theirs, ours in (
        (parent.catalogue, merged.catalogue),
        (parent.assign(maps[300:]), merged.assign(maps[300:])),
    ):
        assert ours.type.tolist() == theirs.type.map(table).tolist()
        assert ours[["status", "flags"]].equals(theirs[["status", "flags"]]) and "1" not in ours
    run = synthetic.ensemble(maps[300:310], members=4)
    shares = parent.forecast(run).T.groupby(table).sum().T
    assert merged.forecast(run).to_numpy() == pytest.approx(shares.to_numpy())
    with pytest.raises(ctc.InputError, match="Merged groups never have any"):
        merged.life_cycles()
    with pytest.raises(ctc.InputError, match="Merged groups never have any"):
        merged.plot("indices")


def test_a_refit_is_merged_as_the_original_was():
    planted = synthetic.pressure(days=400, step=5)
    parent = ctc.fit(planted, "ward", k=4, preprocessing=FLAT)
    merged = parent.merge({"A": [1, 4], "B": [2, 3]})
    refit = ctc.evaluate(merged, stability={"every": 2}).evaluation.results[0].stability.every
    again = AgglomerativeClustering(4).fit_predict(planted.values[::2].reshape(200, -1))
    types = parent.catalogue.type.to_numpy(int)[::2]

    paired = max(
        (np.array(order)[again] for order in permutations([1, 2, 3, 4])), key=lambda one: sum(one == types)
    )
    expected = recall_score(np.isin(types, [1, 4]), np.isin(paired, [1, 4]), average="macro")
    assert np.shape(refit.confusion) == (2, 2) and refit.macro_recall == pytest.approx(expected)


def test_a_fixed_rule_is_not_matched_to_its_own_groups_by_number():
    lamb = ctc.Jenkinson(centre=ctc.Centre(lat=51, lon=-5))
    merged = ctc.fit(TRAINING, lamb).merge({"West": ["W", "SW", "NW"], "High": ["A"]})
    refit = ctc.fit(TRAINING, lamb, match=merged)
    assert (refit.catalogue.type == 2).equals(merged.catalogue.type == 2)


@pytest.mark.parametrize(
    "groups, words",
    [
        ({"A": [1, 2], "B": [2, 3]}, "Type 2 is in both 'A' and 'B'"),
        ({"A": [1, 7]}, "no type 7"),
        ({"A": [0]}, "no type 0"),
        ({"A": ["West"]}, "no type 'West'"),
        ({"A": [1], "a ": [2]}, "Another group is called 'a'"),
        ({"type 3": [1, 2]}, "Type 3, which is in no group"),
        ({"All": [1, 2, 3, 4, 5, 6]}, "one group"),
        ({"A": []}, "at least 1 item"),
        ({}, "at least 1 item"),
        ({" ": [1]}, "1 to 80"),
        ({"A\n": [1], "B\x00": [2]}, "control characters"),
    ],
)
def test_refusals(ward, groups, words):
    with pytest.raises((ctc.InputError, ValidationError), match=words):
        ward.merge(groups)


def test_a_number_that_is_also_another_types_name_must_say_which_it_is(ward):
    from_nought = ward.renamed({number: str(number - 1) for number in range(1, 7)})
    with pytest.raises(ctc.InputError, match="Write name:1 or number:1"):
        from_nought.merge({"A": ["0", "1"]})
    groups = {"A": ["0", "name:1"], "B": ["number:3", 4], "C": ["6"]}
    assert from_nought.merge(groups).summary.merge == [[1, 2], [3, 4], [6], [5]]


def test_a_reports_settings_make_the_groups_again(ward):
    twice = ward.merge({"A": [2, 5]}).merge({"B": ["A", "Type 6"]})
    again = ward.merge(recipe(twice.classification)["merge"])
    assert again.catalogue.equals(twice.catalogue)
