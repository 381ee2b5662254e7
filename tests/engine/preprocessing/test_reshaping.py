"""Detrending, filters and normalisation, against plain float64 code."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy import ndimage, signal

from ctc_engine.classification import model_file
from ctc_engine.errors import InputError
from ctc_engine.evaluation.training_data import require_training_days
from ctc_engine.prediction.assignment import assign
from ctc_engine.preprocessing.filtering import lanczos
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.classification import Preprocessing, Selection
from tests.engine.fields import EVERY_METHOD, field_of, noise, part_of, run, without_annual_cycle


@pytest.fixture(scope="module")
def field():
    """Stormier in winter and in the north, and rising faster at some points."""
    plain = noise(1096, 9, 11, 1.5)
    days, points = np.arange(1096)[:, None], np.linspace(0.5, 1.5, 99)
    weather = (plain.values - 1013) * (1 + 0.4 * np.cos(days / 58.13)) * points
    return replace(plain, values=(1013 + weather + days / 400 * points).astype("f4"))


def anomalies(field, selection=None, **preprocessing):
    prepared = prepare(field, Selection(**selection or {}), Preprocessing(**preprocessing))
    return prepared.preparation.main.unweighted(prepared.maps.dense())


def departures(field):
    return field.values - field.values.mean(axis=0, dtype="f8")


def smoothed(values, period, present=None):
    weights = signal.firwin(2 * period + 1, 2 / period, window="lanczos")
    present = np.ones(len(values)) if present is None else present * 1.0
    total = ndimage.convolve1d(values * present[:, None], weights, axis=0, mode="constant")
    return total / ndimage.convolve1d(present, weights, mode="constant")[:, None]


@pytest.mark.parametrize("period", [3, 10, 31])
def test_the_weights_are_scipys(period):
    theirs = signal.firwin(2 * period + 1, 2 / period, window="lanczos")
    np.testing.assert_allclose(lanczos(period, np.arange(-period, period + 1)), theirs, atol=1e-15)


@pytest.mark.parametrize(("low", "high"), [(10, None), (None, 8), (3, 30)])
def test_a_filter_is_a_plain_convolution(record, low, high):
    real = record("natlantic")
    plain = departures(real)
    wanted = (smoothed(plain, low) if low else plain) - (smoothed(plain, high) if high else 0)
    np.testing.assert_allclose(anomalies(real, low_pass=low, high_pass=high), wanted, atol=2e-5)


def test_gaps_renormalise_the_weights_and_flag_the_days_that_they_reach(field):
    present = ~np.isin(np.arange(1096), [300, 301, 700])
    gappy = part_of(field, present)
    wanted = smoothed(field.values - gappy.values.mean(axis=0, dtype="f8"), 10, present)[present]
    np.testing.assert_allclose(anomalies(gappy, low_pass=10), wanted, atol=2e-5)
    catalogue = run(gappy, "ward", k=3, preprocessing={"low_pass": 10}).catalogue
    reached = ndimage.maximum_filter1d(~present, 21, mode="constant", cval=1)
    assert np.array_equal(catalogue.flags["open_window"], reached[present])
    assert not catalogue.provisional.any()


def test_no_pattern_of_gaps_magnifies_a_day(field):
    random = np.random.default_rng(0)
    for rows in np.r_[0:900, 1000, 1016:1030], np.flatnonzero(random.random(1096) < 0.1):
        some = part_of(field, rows)
        assert np.abs(anomalies(some, low_pass=30)).max() <= 3 * np.abs(departures(some)).max()


@pytest.mark.parametrize(
    "selection", [{"months": [12, 1, 2]}, {"every": 7}, {"dates": ["2002-03-04", "2003-01-01"]}]
)
def test_the_filter_runs_before_days_are_selected(field, selection):
    selection |= {"region": {"south": 35, "north": 70, "west": -20, "east": 30}}
    settings = {"anomaly": "seasonal", "low_pass": 10, "normalise": "seasonal"}
    rows = field.dates.searchsorted(prepare(field, Selection(**selection), Preprocessing()).dates)
    whole = anomalies(field, {"region": selection["region"]}, **settings)
    np.testing.assert_allclose(anomalies(field, selection, **settings), whole[rows], atol=1e-9)


def test_a_trend_is_a_least_squares_line_that_runs_on(field):
    time = pd.to_datetime(field.dates.astype(str))
    years = np.asarray(time.year + (time.day_of_year - 0.5) / (365 + time.is_leap_year))
    plain, centred = without_annual_cycle(field.values, field.dates), years - years.mean()
    slopes = np.polyfit(centred, plain, 1)[0]
    for kind, slope in {"point": slopes, "area_mean": np.average(slopes, weights=field.grid.area)}.items():
        found = anomalies(field, anomaly="seasonal", detrend=kind)
        np.testing.assert_allclose(found, plain - centred[:, None] * slope, atol=1e-8)

    fitted = run(field, "ward", k=4, preprocessing={"detrend": "point"})
    rise = 28 * fitted.model.preparation.main.trend.slope
    later = replace(field, dates=field.dates + 280_000, values=(field.values + rise).astype("f4"))
    assert np.array_equal(assign(fitted, later).catalogue.types, assign(fitted, field).catalogue.types)


def test_a_models_own_climate_allows_for_the_trend(field):
    fitted = run(field, "kmeans", k=4, restarts=2, preprocessing={"detrend": "point", "anomaly": "seasonal"})
    biased = replace(field, dates=field.dates + 280_000, values=field.values + np.float32(3))
    own = assign(fitted, biased, AssignmentSpec(own_reference={})).catalogue
    assert np.mean(own.types == fitted.catalogue.types) > 0.9


def test_a_short_record_has_no_trend(field):
    with pytest.raises(InputError, match="under 2 years"):
        anomalies(part_of(field, slice(400)), detrend="point")


def test_each_normalisation_is_its_definition_up_to_one_factor(field):
    plain, area = departures(field), field.grid.area
    time = pd.to_datetime(field.dates.astype(str))
    day = np.asarray((time.day_of_year - 0.5) / (365 + time.is_leap_year) * 365).astype(int)
    near = np.abs((np.arange(365)[:, None] - day + 182) % 365 - 182) <= 15
    by_day = np.array([np.average(plain[days].std(axis=0), weights=area) for days in near])
    level = plain - np.average(plain, axis=1, weights=area)[:, None]
    wanted = {
        "seasonal": plain / by_day[day, None],
        "point": plain / plain.std(axis=0),
        "map": level / np.sqrt(np.average(level**2, axis=1, weights=area))[:, None],
    }
    for kind, values in wanted.items():
        found = anomalies(field, normalise=kind)
        np.testing.assert_allclose(found / found.std(), values / values.std(), atol=1e-8)
        assert 0.7 < found.std() / plain.std() < 1.1


def test_a_flat_map_cannot_be_standardised(field):
    fitted = run(field, "ward", k=3, preprocessing={"normalise": "map", "anomaly": "none"})
    days = part_of(field, slice(3))
    days.values[1] = 1013
    assert assign(fitted, days).untyped == {20010102: "flat_map"}


@pytest.mark.parametrize("settings", [{"low_pass": 5}, {"normalise": "point"}, {"normalise": "seasonal"}])
def test_rounding_is_not_taken_for_weather(settings):
    with pytest.raises(InputError, match="the same map"):
        anomalies(field_of(np.full((800, 3, 3), 1013.3)), anomaly="seasonal", **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"low_pass": 10, "high_pass": 5},
        {"anomaly": "none", "low_pass": 10},
        {"anomaly": "none", "normalise": "point"},
    ],
)
def test_senseless_filters_are_refused(settings):
    with pytest.raises(ValidationError):
        Preprocessing(**settings)


@pytest.mark.parametrize("normalise", ["seasonal", "point", "map"])
def test_composites_are_means_of_the_stored_maps(field, normalise):
    gappy = part_of(field, slice(None))
    gappy.values[:, 5] = np.nan
    fitted = run(gappy, "ward", k=3, preprocessing={"low_pass": 10, "normalise": normalise})
    maps = fitted.composites()
    means = pd.DataFrame(gappy.values).groupby(fitted.catalogue.types).mean().to_numpy()
    np.testing.assert_allclose(maps["mean"].values.reshape(3, -1), means, atol=1e-3)
    np.testing.assert_allclose(
        maps["anomaly"].values.reshape(3, -1), means - gappy.values.mean(0, "f8"), atol=1e-3
    )


@pytest.mark.parametrize("method", EVERY_METHOD, ids=lambda method: method["name"])
def test_every_method_sees_the_steps_and_a_saved_model_applies_them(field, method, tmp_path):
    settings = {"detrend": "point", "low_pass": 6, "normalise": "seasonal"}
    fitted = run(field, preprocessing=settings, **method)
    fitted.save(tmp_path / "model.nc")
    loaded = model_file.load(tmp_path / "model.nc")
    require_training_days(loaded, field)
    again = assign(loaded, field).catalogue
    assert np.mean(again.types == fitted.catalogue.types) == fitted.summary.diagnostics.get(
        "rule_agreement", 1
    )
    # Beside the changes that types of those sizes would make by chance.
    changes = [
        np.mean(np.diff(types) != 0) / np.mean(types[:, None] != types)
        for types in (fitted.catalogue.types, run(field, **method).catalogue.types)
    ]
    assert changes[0] < 0.85 * changes[1]


def test_listed_days_depart_from_the_climate_of_all(field):
    floods = [f"2002-{month:02}-15" for month in range(1, 13)]
    fitted = run(field, "ward", k=2, selection={"dates": [*floods, "1999-01-01"]})
    assert [day["date"] for day in fitted.days()] == floods
    assert "1 of the 13 `selection.dates`" in fitted.summary.notes[0]
    maps = fitted.composites()
    np.testing.assert_allclose(
        (maps["mean"] - maps["anomaly"])[0].values.ravel(), field.values.mean(0, "f8"), atol=1e-3
    )
    with pytest.raises(InputError, match="None of `selection"):
        run(field, "ward", k=2, selection={"dates": ["1999-01-01"]})
