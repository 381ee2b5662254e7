"""Which coordinates give a map's valid time, start and lead. Any other that dates it is refused."""

import re
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.cf import axes, clock
from ctc_engine.readers.formats.cf.group import Array

_VALID = re.compile(r"valid(ity)?(_?(date|time))*|time_valid|datetime")
_START = re.compile(
    r".*(\bref(erence)?|\binit(ial(i[sz]ation)?)?|\bbase|\bissue|\brun|\bstart)(_?(date|time).*)?"
)
_LEAD = re.compile(
    r"steps?|lead_?(time)?_?(hour|day)?s?|prediction_timedelta|(forecast|fcst)_?(period|hours?|step)|fhr"
)
_NAMED_LEAD = re.compile(
    r"(forecast|fcst)[_ ]?(time|day|hour|lead|period)s?\d?|lead[ _]?time.*|fhour|fxx|tau|l"
)
"""Names and labels that are a lead's only in a coordinate."""
_RESTATED = re.compile(r"date|day|time_(instant|centered|written)|average_(t1|t2|dt)")
"""What xarray's users, NEMO and GFDL put beside the time, to say the same again."""


class Roles(NamedTuple):
    """One of the first two at least is there."""

    valid: Array | None
    start: Array | None
    lead: Array | None


def of(variable: Array) -> Roles:
    named, found = axes.named(variable), list(axes.coordinates(variable).values())
    if any(clock.is_time(axis) and not _RESTATED.fullmatch(axis.name.lower()) for axis in found):
        found = [a for a in found if a.name in variable.sizes or not _RESTATED.fullmatch(a.name.lower())]
    dated = [axis for axis in found if clock.is_time(axis)]
    if not dated:
        raise InputError(
            "no_time", f"`{variable.name}` has no time coordinate with units like `hours since 1900-01-01`."
        )
    # Files hold other times too, such as when they were written. Those are no coordinates of the variable.
    dated = [
        a for a in dated if a.name in named or a.name == "time" or _is_valid(a) or _is_start(a, sure=True)
    ] or dated[:1]
    leads = [axis for axis in found if _is_lead(axis, axis.name in named)]
    lead = _only(leads, "leads")
    start = _only([axis for axis in dated if _is_start(axis)], "starts")
    rest = [axis for axis in dated if not _is_start(axis)]
    valid = _only([axis for axis in rest if _is_valid(axis)], "valid times")
    if valid:
        rest = [axis for axis in rest if axis is not valid]
        rest = [axis for axis in rest if not any(_same(axis, own) for own in (valid, start) if own)]
    if valid and not start:
        return Roles(valid, _only(rest, "starts"), lead)
    other = _only([valid, *rest] if valid else rest, "valid times")
    if other is None:
        if start and not lead and variable.text("GRIB_dataType") in ("fc", "cf", "pf"):
            raise InputError(
                "invalid_time",
                f"It is a forecast, and has only its start, `{start.name}`. Give it a `valid_time` too.",
            )
        return Roles(None, start, lead) if lead else Roles(start, None, None)
    if start or not lead:
        return Roles(other, start, lead)
    return Roles(None, other, lead) if _counts_from(other, lead) else Roles(other, None, lead)


def _counts_from(time: Array, lead: Array) -> bool:
    """Whether the only time is the start, and not the valid time."""
    if set(lead.sizes) - set(time.sizes):
        return True
    # So WeatherBench and the AI models save a lead. cfgrib's `step` comes with a labelled time, unless
    # someone has done sums on that.
    typed = lead.name == "prediction_timedelta" or "timedelta" in lead.text("dtype")
    plain = time.name == "time" and lead.name != "step" and not lead.text("standard_name")
    added = typed and plain and not lead.ndim
    if added != (time.text("standard_name") == "time") or not clock.durations(lead).any():
        return added
    raise InputError(
        "invalid_time",
        f"It has a lead, `{lead.name}`, so `{time.name}` may be the forecast's start or its valid time. "
        "Rename it `forecast_reference_time` if it is the start, and otherwise `valid_time`.",
    )


def _is_valid(axis: Array) -> bool:
    return (
        bool(_VALID.fullmatch(axis.name.lower())) and axis.text("standard_name") != "forecast_reference_time"
    )


def _is_start(axis: Array, sure: bool = False) -> bool:
    """`sure` leaves out names that a file's own bookkeeping has too, such as `base_time`."""
    if axis.text("standard_name") == "forecast_reference_time":
        return True
    if sure:
        return axis.name.lower() in ("forecast_reference_time", "reftime", "init_time", "initial_time")
    return not _is_valid(axis) and bool(_START.fullmatch(axis.name.lower().replace("forecast_", "")))


def _is_lead(axis: Array, is_named: bool) -> bool:
    label = axis.text("standard_name")
    if clock.is_time(axis):
        return False
    if label == "forecast_period" or _LEAD.fullmatch(axis.name.lower()):
        return True
    called = any(_NAMED_LEAD.fullmatch(text.lower()) for text in (axis.name, axis.text("long_name")))
    return is_named and label in ("", "time") and (called or clock.is_duration(axis))


def _only(found: list[Array], what: str) -> Array | None:
    if others := [axis for axis in found[1:] if not _same(axis, found[0])]:
        raise InputError(
            "invalid_time",
            f"`{found[0].name}` and `{others[0].name}` differ, and both may be its {what}. Call the valid "
            "time `valid_time`, a run's start `forecast_reference_time` and its lead `step`. Drop any other.",
        )
    return found[0] if found else None


def _same(first: Array, second: Array) -> bool:
    def seconds(axis: Array) -> np.ndarray:
        if clock.is_time(axis):
            return clock.instants(axis, axis.text("units"), clock.calendar_of(axis))
        return clock.durations(axis)

    sizes = first.sizes | second.sizes
    one, other = (axes.spread(seconds(axis), axis, sizes) for axis in (first, second))
    return np.array_equal(one, other)
