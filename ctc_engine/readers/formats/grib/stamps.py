"""When a message is valid, and to which run and member it belongs."""

from datetime import datetime
from typing import NamedTuple

from ctc_engine.readers.formats.grib import members
from ctc_engine.readers.formats.grib.messages import Message
from ctc_engine.readers.formats.grib.periods import not_daily, period, undatable
from ctc_engine.readers.maps import TIME_UNITS

_EPOCH = datetime.fromisoformat(TIME_UNITS.split()[-1])
_REANALYSES = {"ea", "e6", "ei", "e4", "er", "e2", "ep", "em", "l5", "rr", "ur"}
"""MARS classes. Their rain comes from short forecasts, which are no forecasts to the user."""
_ANALYSES = {"an", "ia", "oi", "3v", "4v"}
_FORECASTS = {"fc", "cf", "pf", "cp"}
_MONTHLY_STREAMS = {
    *("moda", "mnth", "mdfa", "msdc", "msda", "monr", "mnvr", "clmn", "edmo", "edmm", "msmm", "mmsa"),
    *("sfmm", "smma", "mmam", "esmm", "ehmm", "wamo", "wamd", "ewmo", "ewmm", "swmm", "mswm", "mmwm"),
}
_STARTS, _VERIFYING = {0, 1, 3, 5, 255}, 2
"""What a reference time may signify: that from which the lead counts, or that to which it leads."""
_GREGORIAN = {0, 3, 255}


class Stamp(NamedTuple):
    reference: int
    """The run's start. For a hindcast that is its own date, and not its model version's."""
    begin: int
    end: int
    is_forecast: bool | None
    """None if the message does not say: a step of 0 may be an analysis, or open a run."""
    member: int | None
    provisional: bool


def stamp(message: Message, statistic: str) -> Stamp:
    if message.text("marsStream") in _MONTHLY_STREAMS:
        raise not_daily()
    kind, family, moment = message.text("dataType"), message.text("marsClass"), _reference(message)
    first, last, lead = period(message, moment)
    reference = int((moment - _EPOCH).total_seconds())
    significance = message.integer("significanceOfReferenceTime")
    if significance == _VERIFYING and first == last:
        reference -= last
    elif significance not in _STARTS:
        raise undatable(f"its reference time is not a start in UTC (its significance is {significance})")
    # Totals stamped as instants, and all of ERA5-Land's, run from the start.
    if statistic == "sum" and (first == last or family == "l5"):
        first = 0
    member = members.member(message)
    is_forecast: bool | None = None
    if kind in _ANALYSES or family in _REANALYSES:
        is_forecast = False
    elif kind in _FORECASTS or lead or member is not None:
        is_forecast = True
    provisional = family in _REANALYSES and message.text("expver").lstrip("0") == "5"
    return Stamp(reference, reference + first, reference + last, is_forecast, member, provisional)


def _reference(message: Message) -> datetime:
    if message.has("calendarIdentificationTemplateNumber"):
        offset = message.integer("paleontologicalOffset") and not message.is_missing("paleontologicalOffset")
        if offset or message.integer("typeOfCalendar") not in _GREGORIAN:
            raise undatable("its calendar is not the standard one")
    date, time = message.integer("dataDate"), message.integer("dataTime")
    try:
        return datetime(date // 10_000, date // 100 % 100, date % 100, time // 100, time % 100)
    except ValueError:
        raise undatable(f"the date {date} {time:04d} is not in the standard calendar") from None
