import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctc_engine.data import dates
from ctc_engine.evaluation.metrics import score
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import Preprocessing, Selection
from tests.engine.fields import noise, run
from tests.engine.plain_metrics import plain_metrics


def scored(field, types, runs=None, **preprocessing):
    prepared = prepare(field, Selection(), Preprocessing(**{"area_weight": False} | preprocessing))
    return score(prepared, [np.asarray(types) - 1], [runs])[0]


def centred(field):
    return field.values - field.values.mean(axis=0, dtype="f8")


@pytest.mark.parametrize("anomaly", ["mean", "none"])
def test_the_year_and_each_season_match_the_definitions(any_field, anomaly):
    types = run(any_field, "kmeans", k=7, restarts=2).catalogue.types
    maps = centred(any_field) if anomaly == "mean" else any_field.values.astype("f8")
    weights = np.repeat(np.cos(np.radians(any_field.grid.lat)), len(any_field.grid.lon))
    found = scored(any_field, types, anomaly=anomaly, area_weight=True)
    winter = np.isin(dates.months(any_field.dates), [12, 1, 2])
    assert dict(found.year) == pytest.approx(plain_metrics(maps, types, weights), abs=1e-4)
    assert dict(found.seasons["DJF"]) == pytest.approx(
        plain_metrics(maps[winter], types[winter], weights), abs=1e-4
    )
    assert sum(season.days for season in found.seasons.values()) == len(types)


@given(
    st.integers(0, 999),
    st.lists(st.integers(1, 9), min_size=12, max_size=30).filter(lambda t: len(set(t)) > 1),
)
def test_lone_members_and_unused_types_match_the_definitions(seed, types):
    field = noise(len(types), 3, 4, seed=seed)
    assert dict(scored(field, types).year) == pytest.approx(
        plain_metrics(centred(field), np.array(types)), abs=1e-5
    )


def test_they_match_cost733class_indices(record, cost733):
    found = scored(record("ncep_europe"), cost733.kmn9, anomaly="none").year
    assert found.ev == pytest.approx(0.59710, abs=5e-6)
    printed = found.pseudo_f, found.wsd, found.silhouette, found.distance_ratio
    assert printed == pytest.approx((201.370, 5.215, 0.160, 0.581), abs=5e-4)


def test_each_run_is_scored_with_its_mean_and_spread(any_field):
    fitted = run(any_field, "kmeans", k=5, restarts=3, init="random")
    found = scored(any_field, fitted.catalogue.types, fitted.runs).runs
    expected = [plain_metrics(centred(any_field), labels) for labels in fitted.runs]
    for name, spread in found:
        values = [metrics[name] for metrics in expected]
        assert [spread.mean, spread.sd, *spread.values] == pytest.approx(
            [np.mean(values), np.std(values, ddof=1), *values], abs=1e-4
        )


def test_a_season_of_one_type_has_no_separation():
    spring = scored(noise(80, 3, 4), [1, 2] * 25 + [1] * 30).seasons["MAM"]
    assert (spring.edr, spring.pcr, spring.silhouette, spring.pseudo_f) == (None, None, None, None)
