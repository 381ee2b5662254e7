from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from earthkit.meteo import regimes as earthkit

import ctc_engine as ctc
from ctc_engine.classification import regimes
from ctc_engine.data import dates
from ctc_engine.prediction.assignment import assign
from ctc_engine.prediction.forecast import forecast
from ctc_engine.readers import Run
from ctc_engine.specs.classification import Regimes
from tests.engine.fields import catalogue_of, noise, part_of, without_annual_cycle

LASTING = {"threshold": 0.8, "min_days": 4}


@pytest.fixture(scope="module")
def field():
    return noise(900, 6, 7, 2)


def fitted_to(field, regimes=LASTING, **more):
    return ctc.fit(field, "kmeans", k=4, restarts=2, preprocessing={"low_pass": 8}, regimes=regimes, **more)


def by_life_cycles(indices, threshold, min_days):
    active = np.zeros(indices.shape, bool)
    for column, index in zip(active.T, indices.T, strict=True):
        runs = [list(run) for _, run in groupby(index > threshold)]
        column[:] = [above and len(run) >= min_days for run in runs for above in run]
    return np.where(active.any(axis=1), np.where(active, indices, -9).argmax(axis=1), indices.shape[1]) + 1


@pytest.mark.parametrize("months", [None, [12, 1, 2]])
def test_indices_are_earthkits(record, months):
    real = record("natlantic")
    settings = {"selection": {"months": months}, "preprocessing": {"anomaly": "seasonal"}}
    found = ctc.fit(real, "kmeans", k=4, restarts=3, regimes={"threshold": None}, **settings).classification
    rows = real.dates.searchsorted(found.catalogue.dates)
    days = without_annual_cycle(real.values, real.dates)[rows].reshape(-1, *real.grid.shape)
    maps = np.array([days[found.catalogue.types == number].mean(axis=0) for number in range(1, 5)])
    grid = {"grid": [2.5, 2.5], "area": [70, -70, 30, 10]}
    patterns = earthkit.ConstantPatterns(list("1234"), maps, grid=grid)
    projections = earthkit.project(days, patterns, real.grid.area.reshape(real.grid.shape))
    theirs = earthkit.regime_index(projections, projections.mean(axis=0), projections.std(axis=0))
    np.testing.assert_allclose(
        np.column_stack([found.catalogue.indices[n] for n in "1234"]), theirs, atol=1e-8
    )


def test_the_indices_of_published_regimes_follow_the_nao(record, shared):
    settings = {"preprocessing": {"anomaly": "seasonal"}, "regimes": {"threshold": None}}
    miles = shared / "reference/miles_regimes_djf_1979-2017.csv"
    days = ctc.fit(record("natlantic"), "imported", catalogue=miles, **settings).catalogue
    nao = pd.read_csv(shared / "reference/cpc_nao_2000-2010.csv", index_col="date", parse_dates=True).nao
    assert [round(days[number].corr(nao), 2) for number in "14"] == [0.67, -0.77]


def test_life_cycles_decide_the_types_and_keep_their_numbers(field):
    plain, indexed, lasting = (fitted_to(field, rule) for rule in (None, {"threshold": None}, LASTING))
    assert indexed.catalogue.type.equals(plain.catalogue.type)
    indices = lasting.catalogue[list("1234")]
    assert indices.equals(indexed.catalogue[list("1234")])
    assert np.array_equal(lasting.catalogue.type, by_life_cycles(indices.to_numpy(), **LASTING))
    assert lasting.types.name[5] == "No regime"
    assert lasting.types.days.tolist() == np.bincount(lasting.catalogue.type)[1:].tolist()
    means = pd.DataFrame(field.values).groupby(lasting.catalogue.type.to_numpy()).mean()
    np.testing.assert_allclose(lasting.composites()["mean"].values.reshape(5, -1), means, atol=1e-3)


@pytest.mark.parametrize("selection", [{"months": [1, 3, 5, 7]}, {"every": 3}])
def test_a_life_cycle_runs_on_through_days_that_were_not_selected(field, selection, tmp_path):
    fitted = fitted_to(field, selection=selection)
    fitted.save(tmp_path / "model.nc")
    every_day = ctc.load(tmp_path / "model.nc").assign(field)
    assert every_day.type[fitted.catalogue.index].equals(fitted.catalogue.type)
    assert fitted.types.days.min() > 0
    assert ctc.evaluate(ctc.load(tmp_path / "model.nc", field)).metrics.ev.item() == pytest.approx(
        fitted.summary.ev
    )


def test_a_final_day_never_changes_as_the_record_grows(field):
    fitted = fitted_to(part_of(field, slice(600))).classification
    whole = assign(fitted, part_of(field, slice(600, None))).catalogue
    changed = 0
    for length in range(1, 300, 7):
        so_far = assign(fitted, part_of(field, slice(600, 600 + length))).catalogue
        same = so_far.types == whole.types[:length]
        assert same[~so_far.provisional].all()
        assert not so_far.provisional[:-11].any()
        changed += np.count_nonzero(~same)
    assert changed


def test_a_life_cycle_has_an_onset_a_maximum_and_a_decay():
    days = np.r_[20010101:20010109, 20010110:20010116]
    catalogue = catalogue_of([2, 1, 1, 1] + [2] * 10, days)
    catalogue.indices["1"] = np.array([0, 1.1, 2, 1.5, 1, 0, 1.2, 1.2, 1.2, 0, 0, 0, 1.5, 1.5])
    (cycle,) = regimes.life_cycles(catalogue, Regimes(min_days=3))
    assert list(dict(cycle).values()) == [1, "2001-01-02", "2001-01-03", "2001-01-04", 3, 2]
    undecided = regimes.undecided(catalogue.indices["1"][:, None], days, Regimes(min_days=3))
    assert np.flatnonzero(undecided).tolist() == [6, 7, 8, 12, 13]


def test_the_last_training_days_are_flagged_as_an_assignments_are(field):
    ends = [fitted_to(part_of(field, slice(days))) for days in range(600, 604)]
    for fitted in ends:
        assert fitted.catalogue["flags"].equals(fitted.assign(fitted.field)["flags"])
    assert any("open_life_cycle" in fitted.catalogue["flags"].iloc[-1] for fitted in ends)


def test_no_regime_is_no_pattern_under_any_name(field):
    maps = fitted_to(field).renamed({5: "Neutral"}).composites()
    assert ctc.fit(field, "patterns", patterns=maps).summary.k == 4


def test_a_run_too_short_for_a_life_cycle_says_so(field):
    fitted = fitted_to(field).classification
    day = int(fitted.catalogue.indices["1"].argmax())
    member = replace(part_of(field, [day]), dates=np.array([20100101]))
    (run,) = forecast(fitted, [Run("2010-01-01T00:00", {0: member})])
    assert run.days[0].flags == ["open_life_cycle", "open_window"]
    assert "favours No regime" in run.notes[-1]


def test_days_of_a_models_calendar_can_be_joined_to_the_catalogue():
    field = replace(
        noise(720, 5, 6, 2), calendar="360_day", dates=dates.from_ordinals(np.arange(720), "360_day")
    )
    fitted = fitted_to(part_of(field, slice(600)))
    days = pd.concat([fitted.catalogue, fitted.assign(part_of(field, slice(600, None)))])
    assert len(fitted.life_cycles(days)) > len(fitted.life_cycles())
