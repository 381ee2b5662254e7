"""Several variables and sequences of days in one classification, and composites of any other field."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from ctc_engine.classification import model_file
from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import anomalies, noise, part_of, run, same_partition, without_annual_cycle
from tests.engine.plain_metrics import plain_metrics

PRESSURE = noise(240, 6, 7, 1.5)
HEIGHT = noise(240, 4, 5, 1, seed=1)
HEIGHT = replace(
    HEIGHT,
    values=HEIGHT.values * 15 - 9600,
    quantity=Quantity(name="geopotential_height", units="m", level=500),
)


def ward(days, k):
    return fcluster(linkage(days, "ward"), k, "maxclust")


def balanced(weights):
    parts = [anomalies(field, weighted=True) for field in (PRESSURE, HEIGHT)]
    return np.hstack(
        [part / np.linalg.norm(part) * np.sqrt(w) for part, w in zip(parts, weights, strict=True)]
    )


@pytest.mark.parametrize("weights", [[1, 1], [1, 3]])
def test_each_variable_is_scaled_to_its_share_of_the_variance(weights):
    found = run(
        PRESSURE.joined(HEIGHT), "ward", k=5, preprocessing={"area_weight": True, "variable_weights": weights}
    )
    assert same_partition(found.catalogue.types, ward(balanced(weights), 5))
    expected = HEIGHT.values[found.catalogue.types == 2].mean(axis=0, dtype="f8")
    np.testing.assert_allclose(found.composites()["mean_2"].sel(type=2).values.ravel(), expected, atol=1e-3)


def test_metrics_see_all_variables():
    spec = StudySpec(methods=[{"name": "pct", "k": 4}], preprocessing={"area_weight": False})
    study = run_study(PRESSURE.joined(HEIGHT), spec)
    maps = [field.values - field.values.mean(axis=0, dtype="f8") for field in (PRESSURE, HEIGHT)]
    stacked = np.hstack([maps[0], maps[1] * maps[0].std() / maps[1].std()])
    weights = np.r_[np.full(42, 1 / 42), np.full(20, 1 / 20)]
    expected = plain_metrics(stacked, study.classifications["pct k=4"].catalogue.types, weights)
    assert dict(study.evaluation.results[0].metrics) == pytest.approx(expected, abs=1e-5)


def test_a_sequence_reaches_back_past_the_selection_but_never_across_a_gap():
    field = part_of(PRESSURE, np.delete(np.arange(240), 70))
    found = run(field, "ward", k=4, selection={"months": [3, 4]}, preprocessing={"sequence": 3})
    days = np.setdiff1d(np.arange(59, 120), [70, 71, 72])
    assert np.array_equal(found.catalogue.dates, PRESSURE.dates[days])
    assert same_partition(
        found.catalogue.types, ward(np.hstack([PRESSURE.values[days - lag] for lag in range(3)]), 4)
    )


def test_new_days_need_every_variable_and_their_whole_sequence(tmp_path):
    run(PRESSURE.joined(HEIGHT), "kmeans", k=4, restarts=2, preprocessing={"sequence": 2}).save(
        tmp_path / "model.nc"
    )
    frozen = model_file.load(tmp_path / "model.nc")
    days = assign(frozen, part_of(PRESSURE, slice(10, 14)).joined(part_of(HEIGHT, slice(0, 13)))).days()
    assert [day["reason"] for day in days] == ["incomplete_sequence", None, None, "missing_variable"]
    assert [day["type"] for day in days[1:3]] == frozen.catalogue.types[10:12].tolist()
    with pytest.raises(InputError, match="needs these variables"):
        assign(frozen, PRESSURE)


def test_another_field_is_composited_on_the_common_days_without_its_gaps():
    found, other = run(PRESSURE, "ward", k=3), part_of(HEIGHT, slice(40, 200))
    other.values[::3, 0] = np.nan
    composites = found.composites(other).sel(type=1)
    members = other.values[found.catalogue.types[40:200] == 1].astype("f8")
    assert (composites["days"], composites["mean"].units) == (len(members), "m")
    np.testing.assert_allclose(composites["mean"].values.ravel(), np.nanmean(members, axis=0), atol=1e-3)
    departures = without_annual_cycle(other.values, other.dates, harmonics=1)  # All that five months can fix.
    expected = np.nanmean(departures[found.catalogue.types[40:200] == 1], axis=0)
    np.testing.assert_allclose(composites["anomaly"].values.ravel(), expected, atol=1e-3)
