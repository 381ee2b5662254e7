"""When a message is valid, and to which run and member it belongs."""

from datetime import datetime
from typing import NamedTuple

from ctc_engine.readers.grib.framing import damaged
from ctc_engine.readers.grib.messages import Message
from ctc_engine.readers.maps import TIME_UNITS

_EPOCH = datetime.fromisoformat(TIME_UNITS.split()[-1])
_REANALYSES = {"ea", "e6", "ei", "e4", "er", "e2", "ep", "em", "l5", "rr", "ur"}
"""MARS classes. Their rain comes from short forecasts, which are no forecasts to the user."""
_ANALYSES = {"an", "ia", "oi", "3v", "4v"}
_FORECASTS = {"fc", "cf", "pf", "cp"}
_MONTHLY_STREAMS = {"moda", "mnth", "edmo", "edmm", "msmm", "mmsa"}
_SERIES = range(113, 141)
"""GRIB 1's time ranges for a statistic over many analyses or runs."""


class Stamp(NamedTuple):
    reference: int
    """The run's start. For a hindcast that is its own date, and not its model version's."""
    begin: int
    end: int
    is_forecast: bool | None
    """None if the message does not say: a step of 0 may be an analysis, or open a run."""
    member: int | None
    provisional: bool
    is_monthly: bool


def stamp(message: Message, statistic: str) -> Stamp:
    kind, family = message.text("dataType"), message.text("marsClass")
    reference = _reference(message)
    message.set("stepUnits", "s")
    last = message.integer("endStep")
    first = last if statistic == "point" else message.integer("startStep")
    # Totals stamped as instants, and all of ERA5-Land's, run from the start.
    if statistic == "sum" and (first == last or family == "l5"):
        first = 0
    member = _member(message, kind)
    is_forecast: bool | None = None
    if kind in _ANALYSES or family in _REANALYSES:
        is_forecast = False
    elif kind in _FORECASTS or last or member is not None:
        is_forecast = True
    return Stamp(
        reference,
        reference + first,
        reference + last,
        is_forecast,
        member,
        provisional=family in _REANALYSES and message.text("expver").lstrip("0") == "5",
        is_monthly=message.text("marsStream") in _MONTHLY_STREAMS
        or (statistic != "point" and message.integer("timeRangeIndicator") in _SERIES),
    )


def _reference(message: Message) -> int:
    date, time = message.integer("dataDate"), message.integer("dataTime")
    try:
        moment = datetime(date // 10_000, date // 100 % 100, date % 100, time // 100, time % 100)
    except ValueError:
        raise damaged(f"a message's date, {date} {time:04d}, is not in the standard calendar") from None
    return int((moment - _EPOCH).total_seconds())


def _member(message: Message, kind: str) -> int | None:
    if kind == "cf":
        return 0
    number = message.integer("number")
    # ECMWF gives the number 0 to fields of no ensemble too.
    return number if number or message.integer("numberOfForecastsInEnsemble") else None
