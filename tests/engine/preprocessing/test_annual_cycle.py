"""The seasons stay out of what is not about them: climatologies, types, composites and outliers."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.evaluation.evaluate import Subject, evaluate
from ctc_engine.evaluation.separability import Surface, separability
from ctc_engine.prediction.assignment import assign
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise, part_of, run, without_annual_cycle

WINTER = {"months": [12, 1, 2]}
SEASONAL = {"anomaly": "seasonal"}
HEIGHT = Quantity(name="geopotential_height", units="m", level=500)
DAYS = noise(1461, 2, 2).dates


def in_months(field, *months):
    return part_of(field, np.isin(dates.months(field.dates), months))


def climatology(found, field):
    main = found.model.preparation.main
    return main.climatology.terms((field.dates, field.calendar)) @ main.climatology.maps


def largest_share(types):
    return np.bincount(types).max() / len(types)


@given(first=st.integers(0, 364), length=st.integers(20, 365))
def test_no_part_of_the_year_lets_noise_grow_just_beyond_it(first, length):
    since = (np.arange(1461) - first) % 365.25
    terms = annual_cycle.terms(DAYS, "standard")
    weights = annual_cycle.fitting(terms[since < length])
    reach = terms[(since + 15) % 365.25 < length + 30] @ weights.T
    assert np.square(reach).sum(axis=1).max() * len(weights) < 50


def test_a_winter_classification_takes_its_climatology_from_the_whole_year(record):
    field = record("natlantic")
    found = run(field, "kmeans", k=4, restarts=3, selection=WINTER, preprocessing=SEASONAL)
    expected = field.values - without_annual_cycle(field.values, field.dates)
    np.testing.assert_allclose(climatology(found, field), expected, atol=1e-6)
    assert largest_share(assign(found, in_months(field, 4)).catalogue.types) < 0.5


def test_a_dataset_of_winters_types_no_day_far_from_them(record):
    field = record("natlantic")
    found = run(in_months(field, 12, 1, 2), "kmeans", k=4, restarts=3, preprocessing=SEASONAL)
    days = assign(found, field).days()
    typed = np.array([day["type"] is not None for day in days])
    assert {day["reason"] for day in days} == {None, "outside_climatology"}
    assert {day["date"][5:] for day in days if day["type"]} >= {"11-16", "03-15"}
    assert not typed[(field.dates % 10_000 > 316) & (field.dates % 10_000 < 1115)].any()
    whole_year = field.values - without_annual_cycle(field.values, field.dates)
    assert np.sqrt(np.square(climatology(found, field) - whole_year)[typed].mean()) < 3  # Days vary by 9 hPa.
    with pytest.raises(InputError, match="holds this time of year"):
        assign(found, in_months(field, 7))


def test_a_gap_outside_the_selected_months_masks_nothing():
    field = noise(730, 5, 6, 1)
    field.values[200, :3] = np.nan
    found = run(field, "ward", k=3, selection=WINTER, preprocessing=SEASONAL)
    assert (found.summary.points, found.summary.days) == (30, 180)


def test_by_default_heights_are_classified_by_circulation_and_not_by_season(record):
    found = run(record("weurope_z500"), "kmeans", k=9, restarts=3, preprocessing={"area_weight": True})
    summer = found.catalogue.types[np.isin(dates.months(found.catalogue.dates), [6, 7, 8])]
    assert np.sort(np.bincount(summer))[-2:].sum() / len(summer) < 0.6
    assert found.summary.anomaly == ["seasonal"]


@pytest.mark.parametrize(("days", "anomalies"), [(730, ["mean", "seasonal"]), (700, ["mean", "mean"])])
def test_auto_chooses_for_each_variable_and_says_so(days, anomalies):
    pressure = noise(days, 4, 5, 1)
    found = run(pressure.joined(replace(noise(days, 4, 5, 1, seed=1), quantity=HEIGHT)), "ward", k=3)
    assert found.summary.anomaly == anomalies
    assert [len(one.climatology.maps) for one in found.model.preparation.variables] == [
        1,
        7 if days > 700 else 1,
    ]
    assert ("under two years" in found.summary.notes[0]) == (days == 700)


@pytest.mark.parametrize("preset", ["method_comparison", "kmeans_vs_som"])
def test_the_papers_presets_keep_the_mean(preset):
    assert {member.spec.preprocessing.anomaly for member in StudySpec(preset=preset).members()} == {"mean"}


def test_a_cycle_that_is_left_in_on_request_is_noted():
    found = run(replace(noise(800, 4, 5, 1), quantity=HEIGHT), "ward", k=3, preprocessing={"anomaly": "mean"})
    assert "may follow the seasons" in found.summary.notes[0]


def test_the_choice_of_k_never_recommends_the_seasons():
    field = noise(1095, 6, 7, 1.2)
    cycle = 25 * np.cos(2 * np.pi * np.arange(1095) / 365)[:, None]
    methods = [{"name": "kmeans", "k": [2, 3, 4, 5], "restarts": 2}]
    spec = StudySpec(methods=methods, preprocessing={"anomaly": "mean"})
    with_cycle, without = (
        run_study(one, spec).evaluation.choice_of_k[0]
        for one in (replace(field, values=(field.values + cycle).astype("f4")), field)
    )
    assert with_cycle.recommended is None
    assert [size.gap for size in with_cycle.sizes] == pytest.approx([s.gap for s in without.sizes], abs=0.01)


def test_an_evaluation_goes_by_the_climatology_that_the_model_learnt():
    field = noise(1095, 5, 6, 1)
    found = run(in_months(field, 12, 1, 2), "ward", k=3, selection=WINTER, preprocessing=SEASONAL)
    (result,) = evaluate([Subject("a", "a", found, field)]).results
    assert result.metrics.ev == pytest.approx(found.summary.ev, rel=1e-6)


@pytest.mark.parametrize("gaps", [False, True])
def test_temperature_is_composited_and_separated_without_its_annual_cycle(record, gaps):
    found, temperature = run(record("iberia_slp"), "kmeans", k=9, restarts=2), record("iberia_t2m")
    temperature = part_of(temperature, np.isin(temperature.dates, found.catalogue.dates))
    if gaps:
        temperature.values[::3, 0] = temperature.values[:4000, 5] = np.nan
    types = found.catalogue.types[np.isin(found.catalogue.dates, temperature.dates)]
    departures = without_annual_cycle(temperature.values, temperature.dates)
    maps = found.composites(temperature)
    for name, values in ("anomaly", departures), ("mean", temperature.values.astype("f8")):
        expected = [np.nanmean(values[types == number], axis=0) for number in range(1, 10)]
        np.testing.assert_allclose(maps[name].values.reshape(9, -1), expected, atol=1e-4)
    if not gaps:
        (series,) = separability(found.catalogue, Surface("t", temperature)).series
        box = np.average(departures, axis=1, weights=temperature.grid.area)
        expected = [box[types == number].mean() for number in range(1, 10)]
        assert [one.anomaly for one in series.types] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["natlantic", "weurope_z500", "iberia_slp"])
def test_about_one_training_day_in_a_hundred_is_an_outlier_in_each_season(record, name):
    found = run(record(name), "kmeans", k=9, restarts=2)
    seasons = dates.seasons(found.catalogue.dates)
    shares = np.bincount(seasons, found.catalogue.outlier) / np.bincount(seasons)
    assert ((shares > 0.004) & (shares < 0.017)).all(), shares
    assert np.array_equal(assign(found, record(name)).catalogue.outlier, found.catalogue.outlier)
