"""The valid times of a variable's maps, and the forecast runs that they belong to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import cftime
import numpy as np

from ctc_engine import dates
from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.cf import axes
from ctc_engine.readers.cf.group import Array
from ctc_engine.readers.maps import DAY, TIME_UNITS

_CALENDARS = {"": "standard", "gregorian": "standard", "365_day": "noleap", "366_day": "all_leap"}
_LEAD_NAMES = {"step", "lead", "leadtime", "lead_time", "forecast_period"}
_START_NAMES = {"forecast_reference_time", "reftime", "init_time", "initial_time"}
_MEANS_OF_MANY_DAYS = {"avgfc", "avgua", "avgia", "avgas", "avgad", "avgid"}
"""ecCodes' step types for means over many analyses or runs, which cfgrib copies from ERA5's monthly means."""
_ORIGIN = re.compile(
    r"(?P<date>-?\d{1,4}-\d\d?-\d\d?)(?:[ T_]+(?P<hour>\d\d?)(?P<rest>(?::\d\d?){1,2}(?:\.\d*)?)?)?"
    r" *(?:Z|\(?(?:UTC|GMT)\)?)? *(?:(?P<zone>[+-]\d\d?(?::?\d\d)?)| 0+:0+)?(?: UTC)?",
    re.I,
)


class Line(NamedTuple):
    """Maps of one run, or of none, at the positions `along` one dimension and `fixed` on the others."""

    dimension: str | None
    along: np.ndarray
    fixed: dict[str, int]
    calendar: str
    seconds: np.ndarray
    bounds: np.ndarray | None
    start: int | None


def is_time(axis: Array) -> bool:
    return " since " in axis.text("units").lower()


def statistic(variable: Array) -> str:
    """What was done over time. The methods are listed as they were applied, and a mean of sums is no sum."""
    methods = re.findall(r"time: (?:\w+: )*(\w+)", variable.text("cell_methods"))
    return "mean" if "mean" in methods else "".join(methods[-1:])


def lines(variable: Array) -> Iterator[Line]:
    valid, start, lead = _axes(variable)
    sizes = {name: size for axis in (valid, start, lead) if axis for name, size in axis.sizes.items()}
    dated = valid or start
    assert dated
    calendar = dated.text("calendar").lower()
    calendar = _CALENDARS.get(calendar, calendar)
    if _is_monthly(variable, dated):
        raise InputError("not_daily", "It holds monthly or yearly values. Give daily or sub-daily data.")

    def instants(axis: Array) -> np.ndarray:
        return axes.spread(_seconds(axis, axis.text("units"), calendar), axis, sizes)

    leads = axes.spread(_lead_seconds(lead), lead, sizes) if lead and not (valid and start) else 0
    seconds = np.asarray(instants(dated) + (0 if valid else leads))
    starts = np.asarray(instants(start) if start else seconds - leads)
    # cfgrib gives an analysis a start and a lead of 0. So is the first file of a run, but it has one time.
    is_analysis = (starts == seconds).all() and (
        not (start or lead) or len(np.unique(starts)) > 1 or variable.text("GRIB_dataType") == "an"
    )
    bounds = _bounds(variable, valid, seconds.ravel(), calendar) if valid else None
    cells = np.arange(seconds.size).reshape(seconds.shape)
    within_run = [n for n in sizes if sizes[n] > 1 and not (start and n in start.sizes)]
    dimension = max(within_run or sizes, key=sizes.__getitem__, default=None)
    others = [name for name in sizes if name != dimension]
    for position in np.ndindex(*(sizes[name] for name in others)):
        fixed = dict(zip(others, position, strict=True))
        line = np.ravel(cells[tuple(fixed.get(name, slice(None)) for name in sizes)])
        for run in [None] if is_analysis else np.unique(starts.flat[line]).tolist():
            along = np.arange(len(line)) if run is None else np.flatnonzero(starts.flat[line] == run)
            covered = None if bounds is None else bounds[line[along]]
            yield Line(dimension, along, fixed, calendar, seconds.flat[line[along]], covered, run)


def _is_monthly(variable: Array, axis: Array) -> bool:
    """Whether the file says so. A single map has no spacing to show it."""
    unit, frequency = axis.text("units").lower(), variable.group.text("frequency").lower()
    if unit.startswith(("month", "year")) or frequency.startswith(("mon", "yr", "year")):
        return True
    if variable.text("GRIB_stepType") in _MEANS_OF_MANY_DAYS:
        return True
    # These labels outlive the data that they fitted, so they count only where there is no spacing to go by.
    period = re.match(r"(?!0000-00)\d{4}-\d\d-", axis.text("avg_period"))
    return axis.size == 1 and bool(period or re.search(r"\bmonthly\b", variable.text("long_name"), re.I))


def _axes(variable: Array) -> tuple[Array | None, Array | None, Array | None]:
    """The coordinates of valid time, start and lead. There is one of the first two at least."""
    found = axes.coordinates(variable).values()
    dated = sorted((axis for axis in found if is_time(axis)), key=lambda axis: axis.name != "valid_time")
    if not dated:
        raise InputError(
            "no_time", f"`{variable.name}` has no time coordinate with units like `hours since 1900-01-01`."
        )
    lead = next((axis for axis in found if _is_called(axis, _LEAD_NAMES) and not is_time(axis)), None)
    start = next((axis for axis in dated if _is_called(axis, _START_NAMES)), None)
    valid, other, *_ = *(axis for axis in dated if axis is not start), None, None
    if valid is None:
        return (None, start, lead) if lead else (start, None, None)
    if start or not lead:
        return valid, start, lead
    if valid.name == "valid_time":
        return valid, other, lead
    if set(lead.sizes) - set(valid.sizes):
        return None, valid, lead
    if valid.text("standard_name") != "time" and _lead_seconds(lead).any():
        raise InputError(
            "invalid_time",
            f"It has a lead, `{lead.name}`, so `{valid.name}` may be the forecast's start or its valid time. "
            "Rename it `forecast_reference_time` or `valid_time`.",
        )
    return valid, None, lead


def _is_called(axis: Array, names: set[str]) -> bool:
    return bool(names & {axis.name.lower(), axis.text("standard_name")})


def _lead_seconds(lead: Array) -> np.ndarray:
    counts, unit = axes.unpacked(lead), units.linear(lead.text("units"), "s")
    if np.isnan(counts).any() or (counts.any() and not unit):
        raise InputError("invalid_time", f"Its leads, `{lead.name}`, need values and units such as `hours`.")
    return np.asarray(np.rint(counts * (unit.scale if unit else 0)), np.int64)


def _bounds(variable: Array, axis: Array, seconds: np.ndarray, calendar: str) -> np.ndarray | None:
    # Tools often keep the bounds and lose the attribute that names them.
    declared = axis.text("bounds")
    names = [declared] if declared else [f"{axis.name}_bnds", f"{axis.name}_bounds"]
    edges = next(filter(None, map(axis.group.arrays.get, names)), None)
    if edges is None:
        # Picking one variable out of a file does the opposite.
        if declared and statistic(variable) not in ("", "point") and (seconds % DAY == 0).any():
            raise InputError(
                "invalid_time",
                f"Its time bounds `{declared}` are lost, so midnight may open or close the time that a map "
                f"covers. Keep `{declared}` beside `{variable.name}`; or if midnight opens it, "
                f"delete the attribute `bounds` of `{axis.name}`.",
            )
        return None
    if edges.size == 2 * len(seconds):
        bounds = _seconds(edges, (edges if is_time(edges) else axis).text("units"), calendar)
        bounds = np.sort((bounds.T if edges.dimensions[1:] == axis.dimensions else bounds).reshape(-1, 2))
        if ((bounds[:, 0] - DAY <= seconds) & (seconds <= bounds[:, 1] + DAY)).all():
            return bounds
    if declared:
        raise InputError("invalid_time", f"Its time bounds `{declared}` do not match its times.")
    return None


def _seconds(axis: Array, unit: str, calendar: str) -> np.ndarray:
    counts = axes.unpacked(axis)
    if not np.isfinite(counts).all():
        raise InputError("invalid_time", f"`{axis.name}` has missing values, so some maps have no date.")
    name, _, origin = unit.lower().partition(" since ")
    # cftime stops at microseconds, and pandas writes nanoseconds.
    if name == "nanoseconds":
        name, counts = "microseconds", counts / 1000
    try:
        zero, one = cftime.num2date([0, 1], f"{name} since {_in_full(origin)}", calendar)
    except (ValueError, TypeError):
        raise InputError(
            "invalid_time", f"Its times, in `{unit}` and the `{calendar}` calendar, cannot be decoded."
        ) from None
    offset = float(cftime.date2num(zero, TIME_UNITS, calendar))
    seconds = np.rint(offset + counts * (one - zero).total_seconds())
    first, last = dates.ordinals(np.array([1_01_01, 9999_12_30]), calendar) * DAY
    if ((seconds < first) | (seconds > last)).any():
        raise InputError("invalid_time", f"Its times, in `{unit}`, fall outside the years 1 to 9999.")
    return np.asarray(seconds, np.int64)


def _in_full(origin: str) -> str:
    """cftime drops what it does not expect: the hour of `2001-01-01 12`, and the year of `01-01-2001`."""
    if not (part := _ORIGIN.fullmatch(origin.strip())):
        raise ValueError(origin)
    return f"{part['date']} {part['hour'] or 0}{part['rest'] or ':00'} {part['zone'] or 'Z'}"
