"""The valid times of a variable's maps."""

from typing import NamedTuple

import cftime
import netCDF4
import numpy as np

from ctc_engine import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import DAY
from ctc_engine.readers.netcdf import axes
from ctc_engine.readers.netcdf.attributes import text

_CALENDARS = {"": "standard", "gregorian": "standard", "365_day": "noleap", "366_day": "all_leap"}
_LEAD_NAMES = {"step", "lead", "leadtime", "lead_time", "forecast_period"}


class Times(NamedTuple):
    dimension: str | None
    calendar: str
    seconds: np.ndarray
    bounds: np.ndarray | None


def is_time(axis: netCDF4.Variable) -> bool:
    return " since " in text(axis, "units").lower()


def read(variable: netCDF4.Variable) -> Times:
    axis = _valid_time(variable)
    unit, calendar = text(axis, "units"), text(axis, "calendar").lower()
    calendar = _CALENDARS.get(calendar, calendar)
    frequency = text(variable.group(), "frequency").lower()
    if unit.lower().startswith(("month", "year")) or frequency.startswith(("mon", "yr", "year")):
        raise InputError("not_daily", "It holds monthly or yearly values. Give daily or sub-daily data.")
    seconds = _seconds(axis, unit, calendar).ravel()
    dimension = max(axis.dimensions, key=lambda name: axis.shape[axis.dimensions.index(name)], default=None)
    return Times(dimension, calendar, seconds, _bounds(axis, seconds, calendar))


def _valid_time(variable: netCDF4.Variable) -> netCDF4.Variable:
    found = axes.coordinates(variable)
    candidates = [axis for axis in found.values() if is_time(axis)]
    if not candidates:
        raise InputError(
            "no_time", f"`{variable.name}` has no time coordinate with units like `hours since 1900-01-01`."
        )
    axis = max(
        candidates,
        key=lambda axis: (
            axis.name == "valid_time",
            text(axis, "standard_name") != "forecast_reference_time",
        ),
    )
    has_leads = any(
        (name.lower() in _LEAD_NAMES or text(lead, "standard_name") == "forecast_period") and lead[...].any()
        for name, lead in found.items()
    )
    is_valid_time = axis.name == "valid_time" or (
        len(candidates) > 1 and text(axis, "standard_name") == "time"
    )
    if sum(size > 1 for size in axis.shape) > 1 or (has_leads and not is_valid_time):
        raise InputError(
            "unsupported_forecast",
            "It holds forecasts, by start and lead. Save one map for each valid time, along `valid_time`.",
        )
    return axis


def _bounds(axis: netCDF4.Variable, seconds: np.ndarray, calendar: str) -> np.ndarray | None:
    # Tools often keep the bounds and lose the attribute that names them.
    declared = text(axis, "bounds")
    edges = axis.group().variables.get(declared or f"{axis.name}_bnds")
    if edges is None:
        return None
    if edges.size == 2 * len(seconds):
        bounds = _seconds(edges, text(edges if is_time(edges) else axis, "units"), calendar)
        bounds = np.sort((bounds.T if edges.dimensions[1:] == axis.dimensions else bounds).reshape(-1, 2))
        if ((bounds[:, 0] - DAY <= seconds) & (seconds <= bounds[:, 1] + DAY)).all():
            return bounds
    if declared:
        raise InputError("invalid_time", f"Its time bounds `{declared}` do not match its times.")
    return None


def _seconds(axis: netCDF4.Variable, unit: str, calendar: str) -> np.ndarray:
    counts: np.ndarray = np.ma.filled(np.ma.asarray(axis[...], float), np.nan)
    if not np.isfinite(counts).all():
        raise InputError("invalid_time", f"`{axis.name}` has missing values, so some maps have no date.")
    name, _, origin = unit.lower().partition(" since ")
    # cftime stops at microseconds, and pandas writes nanoseconds.
    if name == "nanoseconds":
        name, counts = "microseconds", counts / 1000
    try:
        zero, one = cftime.num2date([0, 1], f"{name} since {origin.upper()}", calendar)
    except (ValueError, TypeError):
        raise InputError(
            "invalid_time", f"Its times, in `{unit}` and the `{calendar}` calendar, cannot be decoded."
        ) from None
    offset = float(cftime.date2num(zero, dates.EPOCH, calendar)) * DAY
    seconds = np.rint(offset + counts * (one - zero).total_seconds())
    first, last = dates.ordinals(np.array([1_01_01, 9999_12_30]), calendar) * DAY
    if ((seconds < first) | (seconds > last)).any():
        raise InputError("invalid_time", f"Its times, in `{unit}`, fall outside the years 1 to 9999.")
    return seconds.astype(np.int64)
