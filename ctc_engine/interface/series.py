"""The way back from `Stations.to_xarray`. The readers take only maps from xarray."""

from typing import TypeGuard

import numpy as np
import xarray as xr

from ctc_engine.data import dates, labelled
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.readers.quantities import KINDS, to_our_units
from ctc_engine.specs.dataset import DatasetSpec

_SHORTEST_MONTH = 28


def holds_series(data: object) -> TypeGuard[xr.DataArray]:
    return (
        isinstance(data, xr.DataArray)
        and labelled.QUANTITY in data.attrs
        and set(data.dims) == {"time", "station"}
    )


def stations_of(array: xr.DataArray, spec: DatasetSpec) -> Stations:
    """It may have been cut, converted or resampled since it was made, so it is checked again."""
    if given := spec.model_dump(exclude_none=True, exclude={"period", "units"}):
        raise InputError(
            "already_read", f"The series have been read, so {', '.join(given)} can no longer apply."
        )
    array = array.transpose("time", "station").sortby("time").dropna("time", how="all")
    array = array[dates.within(labelled.dates_of(array.time), spec.period)]
    if not array.size:
        raise InputError("no_data", "No day has a value. Widen `period`, or check the array.")
    days, calendar = labelled.dates_of(array.time), array.time.dt.calendar
    if calendar == "proleptic_gregorian" and days[0] >= dates.GREGORIAN_REFORM:
        calendar = "standard"
    gaps = np.diff(dates.ordinals(days, calendar))
    if len(gaps) and not 0 < gaps.min() < _SHORTEST_MONTH:
        raise InputError("not_daily", "The series need one value a day. Resample them to days.")
    names = tuple(map(str, array.station.values))
    if len(set(names)) < len(names):
        raise InputError("ambiguous_station", "Two stations have one name. Rename one.")

    variable, kind = str(array.name or "values"), KINDS.get(array.attrs[labelled.QUANTITY])
    level = array.level.item() if "level" in array.coords else None
    units = spec.units or array.attrs.get("units", "")
    how = to_our_units(variable, kind, units, level, "`units` to those of its values")
    values, (low, high) = (array.values * how.scale + how.offset).astype(np.float32), how.plausible
    if ((values < low) | (values > high)).any():
        raise InputError(
            "implausible_values",
            f"`{variable}` cannot be {how.quantity.long_name} in {units}. Set `units` to its own.",
        )
    return Stations(values, names, days, calendar, how.quantity, variable)
