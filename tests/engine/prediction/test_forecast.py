from dataclasses import replace

import eccodes
import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import RegularGridInterpolator

from ctc_engine.errors import InputError
from ctc_engine.prediction.forecast import forecast, read_runs_for
from ctc_engine.readers import Run, Source
from ctc_engine.specs.dataset import DatasetSpec, Limits
from ctc_engine.specs.forecast import ForecastSpec
from tests.engine.fields import noise, part_of, run


def ensemble(field, first, days, members, error=lambda lead, random: 0):
    """A run whose members are the days that followed, plus an error."""
    random, truth = np.random.default_rng(first), part_of(field, slice(first, first + days))
    fields = {
        number: replace(
            truth, values=np.array([day + error(lead, random) for lead, day in enumerate(truth.values)], "f4")
        )
        for number in range(members)
    }
    return Run(f"{pd.Timestamp(str(field.dates[first])):%Y-%m-%d}T00:00", fields)


@pytest.fixture(scope="module")
def field():
    return noise(1095, 6, 7, 1.5)


@pytest.fixture(scope="module")
def fitted(field):
    return run(field, "kmeans", k=4, restarts=2)


def test_the_ecmwf_ensemble_is_typed_member_by_member_as_plain_numpy_types_it(record, shared):
    heights = record("weurope_z500")
    found = run(heights, "kmeans", k=30, restarts=3, preprocessing={"area_weight": True, "anomaly": "mean"})
    centroids = np.array([heights.values[found.catalogue.types == n].mean(0, "f8") for n in range(1, 31)])
    places = np.stack(np.meshgrid(heights.grid.lat, heights.grid.lon, indexing="ij"), -1).reshape(-1, 2)
    path, expected = shared / "data/formats/ecmwf_ens_z500_51members.grib", {}
    with eccodes.FileReader(str(path)) as messages:
        for message in messages:
            maps = message.data.reshape(46, 71) / 9.80665
            day = RegularGridInterpolator((np.arange(65, 19, -1), np.arange(-50, 21)), maps)(places)
            squares = np.square(day - centroids) @ np.cos(np.radians(places[:, 0]))
            expected[str(message["number"])] = squares.argmin() + 1

    runs = read_runs_for(found.model.preparation, [Source(path, path.name)], DatasetSpec(), Limits())
    (issued,) = forecast(found, runs, ForecastSpec(expected_members=51))
    (day,) = issued.days
    assert (issued.start, day.date, day.lead_days, day.members) == ("2012-09-20T00:00", "2012-09-24", 4, 51)
    assert day.member_types == expected
    assert len(set(expected.values())) > 1
    assert day.probabilities == {str(n): list(expected.values()).count(n) / 51 for n in range(1, 31)}


def test_shares_use_the_members_present_and_a_shortfall_can_be_refused(field, fitted):
    issued = ensemble(field, 400, 3, 4)
    issued.members[3] = part_of(issued.members[3], slice(0, 2))
    (found,) = forecast(fitted, [issued])
    assert [(day.lead_days, day.members) for day in found.days] == [(0, 4), (1, 4), (2, 3)]
    assert [day.probabilities[str(day.type)] for day in found.days] == [1, 1, 1]
    assert [day.type for day in found.days] == fitted.catalogue.types[400:403].tolist()
    with pytest.raises(InputError, match="3 of the 4 `expected_members` on 2002-02-07"):
        forecast(fitted, [issued], ForecastSpec(expected_members=4))


def test_the_climatological_frequency_is_that_of_the_same_time_of_year(field, fitted):
    (day,) = forecast(fitted, [ensemble(field, 365, 1, 1)])[0].days
    near = fitted.catalogue.types[(np.arange(1095) + 15) % 365 <= 30]
    assert list(day.climatology.values()) == pytest.approx(np.bincount(near)[1:] / 93)


@pytest.fixture(scope="module")
def decades():
    field = noise(4400, 6, 7, 1.5)
    return field, run(field, "kmeans", k=4, restarts=2)


def firsts(day_of_year, years, reach=15):
    return [round(365.25 * year) + day_of_year + day for year in years for day in range(-reach, reach + 1, 3)]


def test_a_model_climatology_removes_the_drift_of_that_time_of_year(decades):
    field, fitted = decades

    def drifting(first):
        sign = 1 if first % 365.25 < 120 else -1
        return ensemble(field, first, 6, 1, lambda lead, _: sign * lead * np.linspace(0, 8, 42))

    def right(**options):
        starts = firsts(50, [11], reach=9) + firsts(200, [11], reach=9)
        runs = forecast(fitted, list(map(drifting, starts)), **options)
        truth = fitted.catalogue.types[np.add.outer(starts, range(6))]
        return np.mean([[day.type for day in one.days] for one in runs] == truth)

    past = list(map(drifting, firsts(50, range(11), 24) + firsts(200, range(11), 24)))
    assert right() < 0.75
    assert right(reforecasts=past) > 0.9
    with pytest.raises(InputError, match="lead day 6"):
        forecast(fitted, [ensemble(field, 50, 8, 1)], reforecasts=past)


@pytest.mark.parametrize(
    ("starts", "years"),
    [(firsts(200, [10]), 1), (firsts(200, range(9)), 9), (firsts(100, range(11)), 0)],
)
def test_past_runs_whose_weather_has_not_averaged_out_are_refused(decades, starts, years):
    field, fitted = decades
    past = [ensemble(field, first, 3, 1) for first in starts]
    with pytest.raises(InputError, match=f"from {years} years? within 15 days"):
        forecast(fitted, [ensemble(field, 4218, 3, 1)], reforecasts=past)


def test_a_year_with_many_past_runs_counts_no_more_than_the_others(decades):
    field, fitted = decades
    issued, past = (
        [ensemble(field, 4218, 5, 1)],
        [ensemble(field, day, 5, 1) for day in firsts(200, range(10))],
    )
    warm = ensemble(field, 3852, 5, 1, lambda *_: np.linspace(0, 20, 42))
    assert forecast(fitted, issued, reforecasts=past + [warm] * 300) == forecast(
        fitted, issued, reforecasts=[*past, warm]
    )


def test_a_run_that_begins_late_says_so(field, fitted):
    late = replace(ensemble(field, 14, 3, 1), start="2001-01-11T00:00")
    assert forecast(fitted, [late])[0].notes == ["The run's first whole day is at lead 4."]


def test_forecast_days_among_analyses_are_not_trained_on(field):
    found = run(replace(field, forecast=frozenset(field.dates[-9:].tolist())), "ward", k=3)
    assert np.array_equal(found.catalogue.dates, field.dates[:-9])
    assert "Left out 9 days of forecasts" in found.summary.notes[0]


def test_past_runs_on_both_sides_of_new_year_count_as_one_year(decades):
    field, fitted = decades
    past = [ensemble(field, first, 3, 1) for first in firsts(364, range(9))]
    with pytest.raises(InputError, match="from 9 years"):
        forecast(fitted, [ensemble(field, 4017, 3, 1)], reforecasts=past)


@pytest.mark.parametrize("reason", ["too little area", "missing data"])
def test_a_run_with_a_missing_day_is_refused_unless_asked(field, fitted, reason):
    issued = ensemble(field, 0, 3, 2)
    for number, member in issued.members.items():
        member.values[1, :20] = np.nan
        issued.members[number] = part_of(member, [0, 2]) if reason == "missing data" else member
    with pytest.raises(InputError, match="lacks all or part of 2001-01-02"):
        forecast(fitted, [issued])
    (found,) = forecast(fitted, [issued], ForecastSpec(allow_gaps=True))
    assert found.notes == [f"No member has a type on 2001-01-02 ({reason})."]
    with pytest.raises(InputError, match="2 of the 3 `expected_days`"):
        forecast(fitted, [issued], ForecastSpec(allow_gaps=True, expected_days=3))


def test_a_day_that_no_member_covers_has_none_of_the_expected_members(field, fitted):
    issued = ensemble(field, 0, 3, 2)
    for member in issued.members.values():
        member.values[1, :20] = np.nan
    with pytest.raises(InputError, match="0 of the 2"):
        forecast(fitted, [issued], ForecastSpec(expected_members=2, allow_gaps=True))


def test_the_first_days_that_a_sequence_cannot_type_are_noted(field):
    fitted = run(field, "kmeans", k=4, restarts=2, preprocessing={"sequence": 3})
    (found,) = forecast(
        fitted, [ensemble(field, 10, 5, 2)], ForecastSpec(expected_members=2, expected_days=5)
    )
    assert [day.lead_days for day in found.days] == [2, 3, 4]
    assert "2001-01-11 to 2001-01-12 (incomplete sequence" in found.notes[0]
