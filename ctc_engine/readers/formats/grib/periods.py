"""The time that a message covers, and what was done over it.

These come from the stored octets. ecCodes' steps count a month as 30 days, leave out the length of a
range over several analyses, and call every GRIB 1 minimum a maximum.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib.messages import Message
from ctc_engine.readers.formats.grib.names import RAIN, Names
from ctc_engine.readers.maps import DAY, HOUR

_SECONDS = {0: 60, 1: HOUR, 2: DAY, 10: 3 * HOUR, 11: 6 * HOUR, 12: 12 * HOUR}
_UNITS = {1: _SECONDS | {13: 900, 14: 1800, 254: 1}, 2: _SECONDS | {13: 1}}
_MONTHS_OR_MORE = range(3, 8)

_PROCESSING = {0: "mean", 1: "sum", 2: "maximum", 3: "minimum"}
_SUMMATION, _UNSTATED = 11, 255
_RUN_BY_RUN, _STEP_BY_STEP = 1, {0, 2, 255}
"""GRIB 2's types of time increment. Many centres leave the usual one unstated."""

# GRIB 1's time range indicators.
_INSTANTS, _LONG_LEAD, _BETWEEN, _TOTAL = {0, 1, 10}, 10, 2, 4
_DWD, _DWD_INSTANTS = 78, {11, 13, 14}
_SIGNS = {2: (1, 1), 3: (1, 1), 4: (1, 1), 6: (-1, -1), 7: (-1, 1)}
"""Of P1 and P2, where they are a range's ends."""
_MEANS, _MEANS_OF_SERIES, _ONE_RUN = {3, 6, 7}, {113, 115, 123}, 115
_SERIES = {51, *range(113, 141)}
_STEP_TYPES = {"accum": "sum", "avg": "mean", "max": "maximum", "min": "minimum"}

_CONVERT = "Convert it to NetCDF, with the true times and their bounds."


class Period(NamedTuple):
    """In seconds from the reference time."""

    first: int
    last: int
    lead: int
    """How far ahead the model looked."""


def statistic(message: Message, names: Names) -> str:
    """In CF's words. Empty if it is not an instant, a mean, a total or an extreme."""
    words = names.long_name.lower().split()
    extreme = next((word for word in words[:1] if word in ("maximum", "minimum")), "")
    implied = extreme or ("sum" if names.name == RAIN.name else "")
    if message.integer("edition") == 1:
        return _statistic_1(message, extreme, implied)
    code, is_empty = message.integer("typeOfStatisticalProcessing"), not message.integer("lengthOfTimeRange")
    if not message.has("lengthOfTimeRange") or (is_empty and code == _UNSTATED):
        return extreme or "point"
    if is_empty and _PROCESSING.get(code) == "sum" and message.integer("forecastTime"):
        return "point"  # Nothing says since when, so the spec must.
    return _PROCESSING.get(code, implied if code in (_SUMMATION, _UNSTATED) else "")


def _statistic_1(message: Message, extreme: str, implied: str) -> str:
    indicator = message.integer("timeRangeIndicator")
    # ECMWF and DWD stamp totals and extremes as instants, and ecCodes has tables of which they are.
    converted = _STEP_TYPES.get(message.text("stepTypeForConversion"), "")
    if _is_instant(message, indicator):
        tabled = _STEP_TYPES.get(message.text("stepType"), "" if converted == "mean" else converted)
        return extreme or tabled or "point"
    is_empty = message.integer("P1") == message.integer("P2")
    if indicator == _BETWEEN:
        return (extreme or "point") if is_empty and message.integer("P1") else converted or implied
    if indicator == _TOTAL:
        return "point" if is_empty and message.integer("P1") else "sum"
    # Other series are refused by their period, with the better reason.
    return "mean" if indicator in _MEANS | _SERIES else ""


def period(message: Message, reference: datetime) -> Period:
    return _period_1(message) if message.integer("edition") == 1 else _period_2(message, reference)


def _period_1(message: Message) -> Period:
    indicator, p1, p2, unit = map(message.integer, ("timeRangeIndicator", "P1", "P2", "unitOfTimeRange"))
    if _is_instant(message, indicator):
        lead = _seconds(256 * p1 + p2 if indicator == _LONG_LEAD else p1, unit, 1)
        return Period(lead, lead, lead)
    first, second = _seconds(p1, unit, 1), _seconds(p2, unit, 1)
    if indicator in _SIGNS:
        first, last = _SIGNS[indicator][0] * first, _SIGNS[indicator][1] * second
        if last < first:
            raise undatable("a time range ends before it begins")
        found = Period(first, last, max(last, 0))
    else:
        # Each sample stands for the time up to the next.
        length = second * message.integer("numberIncludedInAverage")
        if indicator not in _MEANS_OF_SERIES or not 0 < length <= DAY:
            raise not_daily()
        found = Period(first, first + length, first + length if indicator == _ONE_RUN else first)
    _require_whole(message, "numberMissingFromAveragesOrAccumulations")
    return found


def _period_2(message: Message, reference: datetime) -> Period:
    first = _seconds(message.integer("forecastTime"), message.integer("indicatorOfUnitOfTimeRange"), 2)
    if not message.has("lengthOfTimeRange"):
        return Period(first, first, first)
    length = _seconds(message.integer("lengthOfTimeRange"), message.integer("indicatorOfUnitForTimeRange"), 2)
    increment, last = message.integer("typeOfTimeIncrement"), first + length
    if increment != _RUN_BY_RUN and increment not in _STEP_BY_STEP:
        raise undatable(f"a statistic is over lagged runs or a floating time (type of increment {increment})")
    stated = _stated_end(message)
    # Over several runs, the stated end may be that of the last sample or of the time that it stands for.
    slack = _sampling(message) if increment == _RUN_BY_RUN else 0
    if stated and abs((stated - reference) / timedelta(seconds=1) - last) > max(slack, 60):
        raise InputError(
            "invalid_time",
            f"A time range in it is said to end {last / HOUR:g} hours after {reference:%Y-%m-%d %H:%M}, and "
            f"also at {stated:%Y-%m-%d %H:%M}. If the first is right, as after a change of date, blank the "
            f"second: `grib_set -s yearOfEndOfOverallTimeInterval=0`. If it is not: {_CONVERT}",
        )
    _require_whole(message, "numberOfMissingInStatisticalProcess")
    return Period(first, last, max(first if increment == _RUN_BY_RUN else last, 0))


def _is_instant(message: Message, indicator: int) -> bool:
    return indicator in _INSTANTS or (indicator in _DWD_INSTANTS and message.integer("centre") == _DWD)


def _stated_end(message: Message) -> datetime | None:
    parts = ("year", "month", "day", "hour", "minute")
    year, month, day, hour, minute = (message.integer(f"{part}OfEndOfOverallTimeInterval") for part in parts)
    try:
        return datetime(year, month, day) + timedelta(hours=hour, minutes=minute)
    except (ValueError, OverflowError):
        return None  # Some encoders leave it blank.


def _sampling(message: Message) -> int:
    unit = _UNITS[2].get(message.integer("indicatorOfUnitForTimeIncrement"), 0)
    return unit * message.integer("timeIncrement")


def _seconds(count: int, unit: int, edition: int) -> int:
    if not count:
        return 0
    if unit in _MONTHS_OR_MORE:
        raise not_daily()
    if unit not in _UNITS[edition]:
        raise undatable(f"its unit of time, code {unit}, is not known")
    return count * _UNITS[edition][unit]


def _require_whole(message: Message, key: str) -> None:
    if message.integer(key) not in (0, _UNSTATED, 2**32 - 1):
        raise InputError(
            "invalid_time",
            "A total, mean or extreme in it lacks some of the values that it should cover. "
            f"Keep only the whole ones, with `grib_copy -w {key}=0`.",
        )


def not_daily() -> InputError:
    return InputError("not_daily", "It holds statistics over many days, such as months. Give daily data.")


def undatable(cause: str) -> InputError:
    return InputError("invalid_time", f"Its maps cannot be dated: {cause}. {_CONVERT}")
