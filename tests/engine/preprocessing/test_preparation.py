import numpy as np
import pytest
import xarray as xr

from ctc_engine.errors import InputError
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import Preprocessing, Selection
from tests.engine.fields import anomalies, field_of, noise


def prepared(field, preprocessing=None, **selection):
    return prepare(field, Selection(**selection), Preprocessing(**preprocessing or {}))


def in_units(days):
    """The anomalies as a user would compute them: unweighted, with the offset put back."""
    return days.maps.dense() / days.maps.flat + days.preparation.main.centring.centre


def test_points_count_by_the_cosine_of_latitude():
    field = noise(40, 5, 6)
    np.testing.assert_allclose(prepared(field).maps.dense(), anomalies(field, weighted=True), atol=1e-11)


def test_none_removes_nothing():
    field = noise(40, 5, 6)
    np.testing.assert_allclose(in_units(prepared(field, {"anomaly": "none"})), field.values, atol=1e-9)


def test_the_reference_period_sets_the_mean_even_outside_the_selection():
    field = noise(396, 4, 5)
    days = prepared(field, {"reference": {"end": "2001-01-31"}}, period={"start": "2002-01-01"}, coarsen=1)
    np.testing.assert_allclose(
        in_units(days), field.values[365:] - field.values[:31].mean(0, "f8"), atol=1e-9
    )


@pytest.mark.parametrize(("months", "error"), [(None, 2e-4), ([3, 4, 5], 0.1)])
def test_seasonal_anomalies_leave_nothing_of_an_annual_cycle(months, error):
    phase = 2 * np.pi * (np.arange(1095) % 365 + 0.5) / 365
    cycle = (1013 + 9 * np.cos(phase - 1) + 2 * np.sin(2 * phase))[:, None, None] * np.ones((3, 4))
    assert np.abs(in_units(prepared(field_of(cycle), {"anomaly": "seasonal"}, months=months))).max() < error


def test_region_period_months_every_and_coarsen_select_as_xarray_does():
    field = noise(800, 9, 11)
    time = xr.date_range("2001-01-01", periods=800)
    maps = xr.DataArray(
        field.values.reshape(800, 9, 11), {"time": time, "y": field.grid.lat, "x": field.grid.lon}
    )
    maps = maps.sel(time=slice("2001-03-05", "2002-12-31"), y=slice(35, 65), x=slice(-10, 20))[::3]
    maps = maps[maps.time.dt.month.isin([3, 12])].astype("f8").coarsen(y=2, x=2, boundary="trim").mean()
    days = prepared(
        field,
        {"anomaly": "none"},
        region={"south": 35, "north": 65, "west": 350, "east": 20},
        period={"start": "2001-03-05", "end": "2002-12-31"},
        months=[3, 12],
        every=3,
        coarsen=2,
    )
    np.testing.assert_allclose(in_units(days), maps.values.reshape(len(maps), -1), atol=1e-4)
    np.testing.assert_allclose(days.preparation.main.grid.lon, maps.x)
    assert days.dates.tolist() == [int(date) for date in maps.time.dt.strftime("%Y%m%d").values]


def test_points_that_are_ever_missing_are_masked_and_days_that_lack_much_are_left_out():
    field = noise(50, 5, 8)
    whole = field.values.copy()
    field.values[:, 0] = field.values[7, 3] = field.values[9, 10:] = np.nan
    days = prepared(field, {"area_weight": False})
    expected = np.delete(np.delete(whole, 9, axis=0), [0, 3], axis=1).astype("f8")
    np.testing.assert_allclose(
        np.delete(days.maps.dense(), [0, 3], axis=1), (expected - expected.mean(0)) / np.sqrt(38), atol=1e-11
    )
    assert not days.maps.dense()[:, [0, 3]].any()
    assert "Left out 1 of" in days.notes[1]
    assert "2 of 40 points" in days.notes[0]


def test_gaps_that_would_mask_most_of_the_area_are_refused():
    field = noise(40, 5, 8)
    field.values[np.arange(40), np.arange(40)] = np.nan
    with pytest.raises(InputError, match="Under half of the area"):
        prepared(field)


@pytest.mark.parametrize("selection", [{"months": [7]}, {"period": {"start": "2020-01-01"}}, {"coarsen": 9}])
def test_an_empty_selection_is_refused(selection):
    with pytest.raises(InputError) as refusal:
        prepared(noise(40, 5, 6), **selection)
    assert refusal.value.code == "empty_selection"


def test_a_reference_that_lacks_a_classified_month_is_refused():
    with pytest.raises(InputError, match="only 0 usable days in month 4"):
        prepared(noise(400, 4, 5), {"anomaly": "seasonal", "reference": {"end": "2001-03-31"}})


@pytest.mark.parametrize("anomaly", ["mean", "seasonal", "none"])
def test_inverting_each_step_gives_the_stored_days_back(anomaly):
    field, other = noise(400, 4, 5), noise(400, 4, 5, seed=1)
    days = prepared(field.joined(other), {"anomaly": anomaly, "variable_weights": [1, 3]})
    for normals, maps, own in zip(
        days.preparation.variables, np.hsplit(days.maps.dense(), 2), (field, other), strict=True
    ):
        restored = normals.unweighted(maps) + normals.usual(days.days, np.eye(400))
        np.testing.assert_allclose(restored, own.values, atol=1e-8, rtol=0)
