"""pandas objects, read as they are."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from ctc_engine.errors import InputError

DAYS = pd.date_range("2001-02-01", periods=3)
VALUES = [1.125, np.nan, 2.375]
SERIES = pd.Series(VALUES, DAYS, name="Bern")
OBJECTS = {
    "timestamps": SERIES,
    "local midnight": SERIES.tz_localize("Asia/Tokyo"),
    "periods": SERIES.to_period("D"),
    "plain dates": SERIES.set_axis(DAYS.date),
    "texts": SERIES.set_axis(DAYS.strftime("%F")),
    "integers": SERIES.set_axis([20010201, 20010202, 20010203]),
    "cftime": SERIES.set_axis(xr.date_range("2001-02-01", periods=3, use_cftime=True)),
    "any name": SERIES.rename_axis("when"),
    "a column": pd.DataFrame({"when": DAYS, "Bern": VALUES}, index=[7, 7, 2]),
    "index and column": pd.DataFrame({"date": DAYS, "Bern": VALUES}).set_index("date", drop=False),
    "three columns": pd.DataFrame({"year": 2001, "month": 2, "day": [1, 2, 3], "Bern": VALUES}),
    "levels": pd.concat({"Bern": SERIES.rename("value")}, names=["station", None]),
    "nullable": SERIES.astype("Float32"),
    "a code in single precision": SERIES.fillna(-999.9).astype("float32"),
    "mixed": pd.Series([1.125, "M", "2.375"], DAYS, name="Bern"),
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_every_object_gives_the_same_series(read, kind):
    found = read(OBJECTS[kind], units="degC")
    assert found.dates.tolist() == [20010201, 20010203]
    np.testing.assert_equal(found.series, {"Bern": [1.125, 2.375]})


def test_hours_with_a_zone_give_days_in_utc(read):
    times = pd.date_range("2021-10-31", periods=96, freq="30min", tz="UTC").tz_convert("Europe/Madrid")
    found = read(pd.DataFrame({"load": range(96), "hour": times.hour}, times))
    assert (found.dates.tolist(), found.values[:, 0].tolist()) == ([20211031, 20211101], [23.5, 71.5])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (SERIES.set_axis([DAYS[0], pd.NaT, DAYS[2]]), "row 1: `NaT`"),
        (SERIES.to_period("W"), "longer than a day"),
        (SERIES.set_axis(xr.date_range("2001", periods=3, calendar="noleap")), "noleap calendar"),
        (SERIES.reset_index(drop=True), "holds the date"),
        (SERIES.fillna(np.inf), "row 1: `inf`"),
        (SERIES[:0], "no rows"),
    ],
)
def test_a_doubtful_object_is_refused(read, item, message):
    with pytest.raises(InputError, match=message):
        read(item, units="degC")
