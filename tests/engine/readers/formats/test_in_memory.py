import pandas as pd
import xarray as xr

from ctc_engine.readers import Source
from tests.engine.readers.files import assert_holds, record


def test_times_with_a_zone_are_dated_in_utc(files):
    times = pd.date_range("2001-01-01 20:00", periods=6, tz="America/New_York")
    data = xr.decode_cf(record()).assign_coords(time=times)
    field = files.read(Source(files.folder, "in memory", data))
    assert field.dates.tolist() == list(range(20010102, 20010108))
    assert_holds(field, data.msl / 100)
