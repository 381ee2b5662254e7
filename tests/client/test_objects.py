"""An object that is uploaded must be read as the object itself is."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_client.objects import write
from tests.operation import WEATHER

DAYS = pd.date_range("2001-01-01", periods=4)
HOURS = pd.date_range("2001-01-01", periods=72, freq="h", tz="Asia/Tokyo")
TABLE = pd.DataFrame({"Bern, Zollikofen": [1.5, np.nan, 2.25, 3], "Genève": [4.5, 5, 6, 7]}, DAYS)


def test_values_outside_the_packing_of_an_earlier_file_arrive_whole(tmp_path):
    maps = WEATHER[:3].copy()
    maps.encoding = {"dtype": "int16", "scale_factor": 0.01, "add_offset": 101_000, "_FillValue": -32767}
    maps.attrs["valid_range"] = np.array([-32000, 32000], "int16")
    np.testing.assert_array_equal(ctc.read(write(maps, tmp_path)).values, ctc.read(WEATHER[:3]).values)
    assert ("valid_range" in maps.attrs, maps.encoding["dtype"]) == (True, "int16")


def test_time_bounds_keep_their_meaning(tmp_path):
    ends = WEATHER.time.values[1:4]
    maps = WEATHER[1:4].to_dataset().assign_coords(edges=(("time", "side"), np.c_[WEATHER.time[:3], ends]))
    maps.time.encoding["bounds"] = "edges"
    assert ctc.read(write(maps, tmp_path)).report().start == ctc.read(maps).report().start == "2001-01-01"


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.to_period("D"),
        TABLE.reset_index(names="day")[1:],
        TABLE.reset_index(names="day").set_index("day", drop=False),
        TABLE.set_axis([8027, 8181], axis=1),
        TABLE.set_axis(xr.date_range("2001-01-01", periods=4, use_cftime=True)),
        TABLE.rename_axis(index="day", columns="station").stack().rename("value"),
        pd.Series(np.arange(72) / 7, HOURS),
    ],
)
def test_a_table_arrives_with_its_dates_names_and_values(table, tmp_path):
    reading = {"quantity": "temperature", "units": "degC"}
    sent, direct = ctc.read(write(table, tmp_path), **reading), ctc.read(table, **reading)
    np.testing.assert_equal((sent.dates, sent.series), (direct.dates, direct.series))
