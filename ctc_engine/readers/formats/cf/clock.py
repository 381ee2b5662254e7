"""Stored times and durations, as whole seconds."""

import re
from functools import lru_cache

import cftime
import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.formats.cf import axes
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.maps import DAY, TIME_UNITS

# Leap seconds come to less than the five minutes to which times are rounded.
_CALENDARS = dict.fromkeys(["", "standard", "gregorian", "utc", "tai"], "standard")
_CALENDARS |= {"365_day": "noleap", "366_day": "all_leap"}
_CALENDARS |= {name: name for name in ("proleptic_gregorian", "julian", "noleap", "all_leap", "360_day")}
_COUNTED = re.compile(r"(?P<step>.+?) +(since|after|from|ref) +(?P<origin>.+)", re.I)
_ABSOLUTE = re.compile(r"(day|month|year) as %Y\S*", re.I)
"""CDO's: the number is the date itself."""
_ORIGIN = re.compile(
    r"(?P<date>-?\d{1,4}-\d\d?-\d\d?)(?:[ T_]+(?P<hour>\d\d?)(?P<rest>(?::\d\d?){1,2}(?:\.\d*)?)?)?"
    r" *(?:Z|\(?(?:UTC|GMT)\)?)? *(?:(?P<zone>[+-]\d\d?(?::?\d\d)?)| 0+:0+)?(?: UTC)?",
    re.I,
)
_LONGEST_LEAD = 1000 * 366 * DAY


def is_time(axis: Array) -> bool:
    unit = axis.text("units")
    counted = _COUNTED.fullmatch(unit)
    dated = counted and (" since " in unit.lower() or counted["origin"][0].isdigit())
    return bool(dated or _ABSOLUTE.fullmatch(unit))


def calendar_of(axis: Array) -> str:
    name = axis.text("calendar").lower()
    if name not in _CALENDARS or axis.text("month_lengths"):
        raise InputError(
            "invalid_time",
            f"`{axis.name}` has a calendar of its own{name and f', `{name}`'}, which is not read. "
            "Save it in the standard, julian, noleap, all_leap or 360_day calendar.",
        )
    return _CALENDARS[name]


def instants(axis: Array, unit: str, calendar: str) -> np.ndarray:
    """In `TIME_UNITS`."""
    counts = axes.unpacked(axis)
    if not np.isfinite(counts).all():
        raise InputError("invalid_time", f"`{axis.name}` has missing values, so some maps have no date.")
    try:
        seconds = np.rint(
            _counted(counts, unit, calendar) if _COUNTED.fullmatch(unit) else _absolute(counts, calendar)
        )
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            "invalid_time", f"Its times, in `{unit}` and the `{calendar}` calendar, cannot be decoded."
        ) from None
    first, last = dates.ordinals(np.array([1_01_01, 9999_12_30]), calendar) * DAY
    if ((seconds < first) | (seconds > last)).any():
        raise InputError("invalid_time", f"Its times, in `{unit}`, fall outside the years 1 to 9999.")
    return np.asarray(seconds, np.int64)


def is_duration(axis: Array) -> bool:
    return units.linear(axis.text("units"), "s") is not None


def durations(lead: Array) -> np.ndarray:
    counts, unit = axes.unpacked(lead), units.linear(lead.text("units"), "s")
    seconds = np.rint(counts * (unit.scale if unit else 0))
    if not (np.abs(seconds) < _LONGEST_LEAD).all() or (counts.any() and not unit):
        raise InputError("invalid_time", f"Its leads, `{lead.name}`, need values and units such as `hours`.")
    return np.asarray(seconds, np.int64)


def _counted(counts: np.ndarray, unit: str, calendar: str) -> np.ndarray:
    parts = _COUNTED.fullmatch(unit)
    if not (parts and (step := units.linear(parts["step"].lower(), "s"))):
        raise ValueError(unit)
    return _origin(parts["origin"], calendar) + counts * step.scale


@lru_cache
def _origin(text: str, calendar: str) -> float:
    date = cftime.num2date(0, f"seconds since {_in_full(text)}", calendar)
    return float(cftime.date2num(date, TIME_UNITS, calendar))


def _absolute(counts: np.ndarray, calendar: str) -> np.ndarray:
    days = counts.ravel().clip(1_01_01, 9999_12_31).astype(np.int64)
    numbers = dates.ordinals(days, calendar)
    if (dates.from_ordinals(numbers, calendar) != counts.ravel() // 1).any():
        raise ValueError("Some are no dates.")
    return (numbers.reshape(counts.shape) + counts % 1) * DAY


def _in_full(origin: str) -> str:
    """cftime drops what it does not expect: the hour of `2001-01-01 12`, and the year of `01-01-2001`."""
    origin = origin.strip()
    if re.fullmatch(r"\d{4}(-\d\d?)?", origin):
        origin += "-01" * (2 - origin.count("-"))
    if not (part := _ORIGIN.fullmatch(origin)):
        raise ValueError(origin)
    return f"{part['date']} {part['hour'] or 0}{part['rest'] or ':00'} {part['zone'] or 'Z'}"
