"""The way to xarray and back, and how objects show themselves."""

from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_engine import synthetic
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Quantity

FIELD = ctc.read(synthetic.pressure(days=70, step=10))
WARMTH = Quantity(name="temperature", units="degC")
STATIONS = ctc.Stations(FIELD.values[:, :2] - 1000, ("b", "A"), FIELD.dates, "standard", WARMTH, "tmax")


def assert_same(again, original):
    np.testing.assert_array_equal(again.values, original.values)
    np.testing.assert_array_equal(again.dates, original.dates)
    for name in "calendar", "quantity", "variable", "provisional", "names":
        assert getattr(again, name, None) == getattr(original, name, None)


@pytest.mark.parametrize("data", [FIELD, STATIONS], ids=["field", "stations"])
@pytest.mark.parametrize(
    ("calendar", "year"),
    [(name, 2300) for name in ("standard", "noleap", "all_leap", "360_day", "julian")]
    + [("standard", 1500), ("proleptic_gregorian", 1500)],
)
def test_any_calendar_comes_back_with_its_gaps(data, calendar, year):
    numbers = dates.ordinals(np.array([year * 10_000 + 101]), calendar) + np.r_[0:65, 400:405]
    values = data.values.copy()
    values[3, 1] = np.nan
    original = replace(data, values=values, dates=dates.from_ordinals(numbers, calendar), calendar=calendar)
    assert_same(ctc.read(original.to_xarray()), original)


def test_saved_stations_come_back_through_xarray_or_as_the_table_that_is_advised(tmp_path):
    STATIONS.to_xarray().to_netcdf(path := tmp_path / "stations.nc")
    with xr.open_dataarray(path) as saved:
        assert_same(ctc.read(saved), STATIONS)
        saved.to_pandas().to_csv(table := tmp_path / "stations.csv")
    with pytest.raises(InputError, match=r"stations' series, and no maps\. Save them as CSV"):
        ctc.read(path)
    again = ctc.read(table, quantity="temperature", units="degC")
    np.testing.assert_array_equal(again.series["b"], STATIONS.series["b"])


@pytest.mark.parametrize(
    ("variable", "quantity", "shift"),
    [
        ("z", Quantity(name="geopotential_height", units="m", level=500), 4500),
        ("tasmax", WARMTH, -1000),
        ("tp", Quantity(name="precipitation", units="mm/day"), -950),
        ("msl", Quantity(name="msl", units="Pa"), -1010),
        ("q", Quantity(name="q", units="", level=850), 0),
    ],
)
@pytest.mark.parametrize("days", [slice(None), slice(1), slice(0, None, 4)], ids=["all", "one", "sparse"])
def test_any_quantity_comes_back(variable, quantity, shift, days):
    original = replace(
        FIELD,
        values=FIELD.values[days] + shift,
        dates=FIELD.dates[days],
        quantity=quantity,
        variable=variable,
    )
    assert_same(ctc.read(original.to_xarray()), original)


def test_provisional_days_come_back_through_a_file_and_the_array_is_a_copy(tmp_path):
    original = replace(FIELD, provisional=frozenset([20010311]))
    (array := original.to_xarray()).to_netcdf(tmp_path / "msl.nc")
    array[:] = 0
    assert_same(ctc.read(tmp_path / "msl.nc"), original)


def test_series_that_were_changed_are_checked_again():
    array = STATIONS.to_xarray()
    kelvin = ctc.read((array + 273.15).T, units="K", period={"end": "2001-01-05"})
    np.testing.assert_allclose(kelvin.values, STATIONS.values[:5], atol=1e-4)
    for changed, complaint in [
        (array + 273.15, "cannot be temperature"),
        (array.resample(time="MS").mean(keep_attrs=True), "one value a day"),
        (array[[0, 0, 1]], "one value a day"),
        (array[:, [0, 0]], "one name"),
        (array * np.nan, "No day"),
    ]:
        with pytest.raises(ctc.InputError, match=complaint):
            ctc.read(changed)
    with pytest.raises(ctc.InputError, match="level can no longer"):
        ctc.read(array, level=500)


def test_objects_show_themselves_briefly_and_escape_what_users_wrote():
    text = "<script>\x1b[2J\n" + "x" * 500
    field = replace(FIELD, variable=text, notes=(text,) * 50)
    fitted = ctc.fit(FIELD, "ward", k=2).renamed({1: text})
    found = ctc.evaluate({text: fitted})
    for thing in field, field.report(), replace(STATIONS, names=(text, "b"), variable=text), fitted, found:
        assert len(repr(thing)) < 400 and "\x1b" not in repr(thing)
        assert "&lt;script&gt;" in thing._repr_html_() and "<script" not in thing._repr_html_()
    assert len(repr(found.evaluation)) < 120
