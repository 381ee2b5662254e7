"""What a value stands for: the statistic that it is, and the time that it covers."""

import re

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.cf import axes, clock
from ctc_engine.readers.formats.cf.expver import is_untouched_era5
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.formats.cf.roles import Roles
from ctc_engine.readers.maps import DAY, HOUR, SPREADS

_METHOD = re.compile(r"((?:\w+: *)+)(\w+)")
_SPELLINGS = {"avg": "mean", "average": "mean", "max": "maximum", "min": "minimum"}
_SPELLINGS |= {"instant": "point", "instantaneous": "point", "accumulation": "sum", "total": "sum"}
_OF_A_STEP = {"avg", "max", "min"}
"""ecCodes' step types for a statistic of the time up to its stamp. cfgrib keeps them, and drops that time."""
_OF_MANY_DAYS = {"avgfc", "avgua", "avgia", "avgas", "avgad", "avgid"}
"""Its step types for means over many analyses or runs, as in ERA5's monthly means."""
_TOTAL = re.compile(r"\w*precip\w*_(\d+)hr?")
_LAST_HOURS = re.compile(r".* in the last (\d+) hours")


def stated_period(variable: Array) -> int | None:
    """The seconds up to its stamp that each value covers, where its name or its label says."""
    hours = _TOTAL.fullmatch(variable.name) or _LAST_HOURS.fullmatch(variable.text("long_name"))
    return int(hours[1]) * HOUR if hours and not variable.text("cell_methods") else None


def methods(variable: Array) -> list[tuple[list[str], str]]:
    """The axes and the method of each step, in the order applied."""
    text = re.sub(r"\(.*?\)", "", variable.text("cell_methods"))
    found = [(re.findall(r"\w+", over), how.lower()) for over, how in _METHOD.findall(text)]
    return [(over, _SPELLINGS.get(how, how)) for over, how in found]


def statistic(variable: Array) -> str:
    """What was done over time. A mean of sums is no sum."""

    def is_of_time(name: str) -> bool:
        axis = variable.group.arrays.get(name)
        return "time" in name.lower() or bool(axis and (clock.is_time(axis) or clock.is_duration(axis)))

    applied = [how for over, how in methods(variable) if any(map(is_of_time, over))]
    if not applied and _TOTAL.fullmatch(variable.name):
        return "sum"
    if not applied and (step := variable.text("GRIB_stepType")) in _OF_A_STEP:
        return _SPELLINGS[step]
    return next(
        (how for how in applied if how in SPREADS), "mean" if "mean" in applied else "".join(applied[-1:])
    )


def is_derived(variable: Array) -> bool:
    """Whether it only describes its quantity, as a spread, an error, a difference or a flag does."""
    return bool(
        any(how in SPREADS for _, how in methods(variable))
        or re.fullmatch(
            r"[a-z_]+ +(standard_error|detection_minimum|number_of_obs\w+|status_flag)",
            variable.text("standard_name"),
        )
        or "difference" in variable.text("units_metadata")
        or variable.text("flag_meanings")
        or variable.text("GRIB_dataType") in ("es", "ep", "efi")
        or _is_orography(variable)
    )


def _is_orography(variable: Array) -> bool:
    at_ground = "surface" in (variable.text("GRIB_typeOfLevel"), variable.text("level"))
    return at_ground and (variable.name in ("z", "gh") or variable.name.startswith("HGT"))


def require_days(variable: Array, axis: Array) -> None:
    """Refuse what the file itself calls longer. A single map has no spacing to show it."""
    if axis.text("climatology") or re.search(r"\bover years\b", variable.text("cell_methods")):
        raise InputError("not_daily", "It is a climatology of many years. Give daily or sub-daily data.")
    unit, frequency = axis.text("units").lower(), variable.group.text("frequency").lower()
    # These labels outlive the data that they fitted, so they count only where there is no spacing to go by.
    period = re.match(r"(?!0000-00)\d{4}-\d\d-", axis.text("avg_period"))
    labelled = axis.size == 1 and (period or re.search(r"\bmonthly\b", variable.text("long_name"), re.I))
    if (
        unit.startswith(("month", "year"))
        or frequency.startswith(("mon", "yr", "year"))
        or variable.text("GRIB_stepType") in _OF_MANY_DAYS
        or labelled
    ):
        raise InputError("not_daily", "It holds monthly or yearly values. Give daily or sub-daily data.")


def declared_bounds(
    variable: Array, roles: Roles, sizes: dict[str, int], seconds: np.ndarray
) -> np.ndarray | None:
    """The start and end of each of these valid times, from the bounds of that time or of the lead."""
    for axis in filter(None, (roles.valid, roles.lead)):
        # Tools often keep the bounds and lose the attribute that names them.
        declared = axis.text("bounds")
        names = [declared] if declared else [f"{axis.name}_bnds", f"{axis.name}_bounds"]
        edges = next(filter(None, map(axis.group.arrays.get, names)), None)
        if edges and edges.size == 2 * axis.size:
            reach = _reach(axis, edges)
            bounds = np.stack([seconds + axes.spread(side, axis, sizes) for side in reach], axis=-1)
            if (reach[0] <= DAY).all() and (reach[1] >= -DAY).all():
                return bounds
        if edges and declared:
            raise InputError("invalid_time", f"Its time bounds `{declared}` do not match its times.")
        # Picking one variable out of a file does the opposite.
        if declared and statistic(variable) not in ("", "point") and (seconds % DAY == 0).any():
            raise InputError(
                "invalid_time",
                f"Its time bounds `{declared}` are lost, so midnight may open or close the time that a map "
                f"covers. Keep `{declared}` beside `{variable.name}`; or if midnight opens it, "
                f"delete the attribute `bounds` of `{axis.name}`.",
            )
    return None


def _reach(axis: Array, edges: Array) -> np.ndarray:
    """How far each value's two bounds lie from it, the earlier first."""
    if clock.is_time(axis):
        calendar, unit = clock.calendar_of(axis), axis.text("units")
        own = clock.instants(axis, unit, calendar)
        ends = clock.instants(edges, edges.text("units") if clock.is_time(edges) else unit, calendar)
    else:
        own = clock.durations(axis)
        ends = clock.durations(edges if clock.is_duration(edges) else edges.with_units_of(axis))
    first = edges.ndim > 1 and edges.dimensions[1:] == axis.dimensions
    return np.sort(ends if first else np.moveaxis(ends.reshape(*own.shape, 2), -1, 0), axis=0) - own


def implied_bounds(variable: Array, roles: Roles, ends: np.ndarray, start: int | None) -> np.ndarray | None:
    """For one run's steps as cfgrib saves them, or the CDS's of ERA5: each covers the time since the last."""
    step, era5 = variable.text("GRIB_stepType"), is_untouched_era5(variable)
    if period := stated_period(variable):
        return np.column_stack([ends - period, ends])
    # Resampling a run drops one of its three times, and stamps the first day at or before its start.
    as_saved = era5 or (roles.valid and roles.lead) or (start is not None and ends.min() > start)
    if step not in _OF_A_STEP or variable.text("cell_methods") or not as_saved:
        return None
    times, which = np.unique(ends, return_inverse=True)
    gaps = np.diff(times)
    if era5 and (not len(gaps) or gaps.min() > HOUR):  # They are samples of its hours.
        if step == "avg":
            return None
        raise _uncovered(
            variable, "ERA5's are of one hour each, and some hours are absent", "Give every hour"
        )
    first = gaps[0] if len(gaps) else DAY
    if start is not None and not era5:
        if not len(gaps) and times[0] - start > DAY:
            raise _uncovered(variable, "it has no step before to show how long", "Give the GRIB file itself")
        first = min(first, times[0] - start)
    if variable.group.text("GRIB_centre") == "kwbc" and gaps.min(initial=DAY) < 6 * HOUR and step == "avg":
        raise _uncovered(variable, "NCEP's overlap within each six hours", "Give the GRIB file itself")
    # A step that is absent must not lengthen the next. A cadence that widens stays wide.
    lengths = np.minimum.accumulate(np.append(first, gaps)[::-1])[::-1].clip(max=HOUR if era5 else DAY * 366)
    return np.column_stack([ends - lengths[which], ends])


def _uncovered(variable: Array, cause: str, remedy: str) -> InputError:
    detail = (
        f"`{variable.name}` is a {statistic(variable)} of the time up to each stamp, and {cause}. {remedy}."
    )
    return InputError("invalid_time", detail)
