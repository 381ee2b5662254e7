"""Daily values as xarray objects, labelled by the CF conventions."""

from collections.abc import Mapping
from typing import Any

import cftime
import numpy as np
import pandas as pd
import xarray as xr

from ctc_engine.data import dates
from ctc_engine.specs.dataset import Quantity

QUANTITY = "ctc_quantity"
"""The attribute with the `quantity` that reads an array back. CF cannot say that `msl` is no pressure."""
_STANDARD_NAMES = {
    "sea_level_pressure": "air_pressure_at_mean_sea_level",
    "geopotential_height": "geopotential_height",
    "temperature": "air_temperature",
    "precipitation": "lwe_precipitation_rate",
}


def time_index(days: np.ndarray, calendar: str, name: str) -> pd.Index:
    """NumPy's dates where they are the calendar's own, and cftime's elsewhere."""
    modern = calendar == "standard" and (days >= dates.GREGORIAN_REFORM).all()
    if modern or calendar == "proleptic_gregorian":
        return pd.DatetimeIndex(np.array(list(map(dates.iso, days.tolist())), "datetime64[s]"), name=name)
    return xr.CFTimeIndex(cftime.num2date(dates.ordinals(days, calendar), dates.EPOCH, calendar), name=name)


def dates_of(time: xr.DataArray) -> np.ndarray:
    """The date of each time, as YYYYMMDD."""
    return (time.dt.year * 10_000 + time.dt.month * 100 + time.dt.day).values.astype(np.int32)


def array(values: np.ndarray, axes: Mapping[str, Any], quantity: Quantity, name: str) -> xr.DataArray:
    """A copy, since the values may be a read-only memory map, or the training days of a classification."""
    attrs = {"long_name": quantity.long_name, "units": quantity.units, "cell_methods": "time: mean"}
    if standard_name := _STANDARD_NAMES.get(quantity.name):
        attrs["standard_name"] = standard_name
    attrs[QUANTITY] = quantity.name if standard_name else "other"
    found = xr.DataArray(np.array(values), axes, list(axes), name, attrs)
    if quantity.level:
        return found.assign_coords(level=((), quantity.level, {"units": "hPa"}))
    return found
