"""The date and time of each row, in any calendar. The order of day and month is never guessed."""

import re
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from ctc_engine.data import dates
from ctc_engine.readers.tables import headings, layout
from ctc_engine.readers.tables.cells import DATE_OBJECTS
from ctc_engine.readers.tables.spelling import tidy
from ctc_engine.readers.tables.table import Table, listing
from ctc_engine.specs.table import LayoutSpec
from ctc_engine.text.months import MONTH_NAMES, MONTHS

_DAY_AND_TIME = r"(?i)^(\d{8}(?=(?:\d\d)+$)|.*?)(?:[T ]*((?<=^\d{8})(?:\d\d)+|(?<=[T ])\d\d?:\d\d.*))?$"
_CLOCK = r"([01]?\d|2[0-4])(?::?([0-5]\d)(?::?([0-5]\d)(?:\.\d+)?)?)? ?([ap]m)?"
_TIME = re.compile(_CLOCK + r" ?(Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?", re.I)
_DIRECTIVES = {"Y": r"(?P<Y>\d{4})", "y": r"(?P<y>\d\d)", "d": r"(?P<d>\d\d?)", "j": r"(?P<j>\d{1,3})"}
_DIRECTIVES |= dict.fromkeys("mbB", r"(?P<m>\d\d?|[a-z]+)") | dict.fromkeys("aA", "[a-z]+")
_MONTHS = {name.lower(): n for names in (MONTHS, MONTH_NAMES) for n, name in enumerate(names, 1)}


def read_stamps(table: Table, spec: LayoutSpec, calendar: str) -> tuple[list[str], pd.DataFrame]:
    """The date's columns; and each row's ordinal `day`, and its `time` and `east` of UTC in seconds."""
    columns = [table.column(name, "table.date") for name in spec.date] if spec.date else _columns(table)
    by_year = spec.date_format == "%j" or set(columns[1:2]) & set(table.named(headings.DAY_OF_YEAR))
    fields = "Yj" if by_year else "Ymd"
    if len(columns) >= len(fields):
        dated, clock = columns[: len(fields)], columns[len(fields) :]
        parts = pd.DataFrame(dict(zip(fields, map(table.text, dated), strict=True)))
        stamps = pd.DataFrame({"day": _ordinals(parts, calendar), "time": 0, "east": np.nan})
        detail = f"makes no {calendar} date from {listing(dated)}. Correct it, or set `table.date`."
        table.refuse(stamps["day"].isna().rename(dated[-1]), "unreadable_date", detail)
    else:
        cells, clock = table.cells[columns[0]], columns[1:]
        which, distinct = pd.factorize(cells, use_na_sentinel=False)[0], cells[~cells.duplicated()]
        read = _of_objects if isinstance(cells.iloc[0], DATE_OBJECTS) else _of_texts
        stamps = read(table, distinct, spec, calendar).iloc[which].set_axis(cells.index)
    if clock and (spec.date or not stamps["time"].any()):
        minutes = ":" + table.text(clock[1]).str.zfill(2) if clock[1:] else ""
        stamps[["time", "east"]] = _times(table, (table.text(clock[0]) + minutes).rename(clock[-1]))
    return columns, stamps.assign(day=stamps["day"].astype(int) + spec.day_offset)


def _columns(table: Table) -> list[str]:
    year, month, day = (table.named(one)[:1] for one in (headings.YEAR, headings.MONTH, headings.DAY))
    first = table.cells.iloc[0].map(tidy)
    whole = [name for name in table.cells if layout.DATE.fullmatch(first[name])]
    hour = [name for name in table.named(headings.TIME) if name not in whole][:1]
    named = [name for name in table.named(headings.ANY_DAY) if name in whole]
    days = month + day if month and day else table.named(headings.DAY_OF_YEAR)[:1]
    if year and days and not set(named) & set(table.named(headings.DATE)):
        return year + days + hour + table.named("minute")[: len(hour)]
    if len(found := named or table.named(headings.DATE) or whole or hour) == 1:
        return found + hour * (found != hour)
    if not found and list(table.cells)[:3] == ["1", "2", "3"] and len(first["1"]) == 4 and len(first) > 3:
        return ["1", "2", "3"]
    raise table.error(
        "ambiguous_date",
        f"It is not clear which of {listing(found or table.cells)} holds the date. Set `table.date`. "
        "For a year and a day of the year, also set `table.date_format` to %j.",
    )


def _of_objects(table: Table, cells: pd.Series, spec: LayoutSpec, calendar: str) -> pd.DataFrame:
    def parts(when: Any) -> tuple[float | None, ...]:
        east = when.utcoffset().total_seconds() if getattr(when, "tzinfo", None) else None
        minutes = 0 if type(when) is date else when.hour * 60 + round(when.minute + when.second / 60)
        return when.year, when.month, when.day, minutes * 60, east

    undated = cells.isna() | np.array([not isinstance(when, DATE_OBJECTS) for when in cells])
    table.refuse(undated, "unreadable_date", "is no date. Correct it.")
    if isinstance(first := cells.iloc[0], pd.Period) and (first.end_time - first.start_time).days:
        raise table.error("not_daily", "Its periods are longer than a day. Give daily values.")
    if not dates.same_calendar(its := getattr(first, "calendar", calendar), calendar):
        raise table.error("unreadable_date", f"Its dates are in the {its} calendar. Give {calendar} ones.")
    found = pd.DataFrame(map(parts, cells), cells.index, ["Y", "m", "d", "time", "east"], float)
    found["day"] = _ordinals(found, calendar)
    detail = f"is no date of the {calendar} calendar. Correct it."
    table.refuse(found["day"].isna().rename(cells.name), "unreadable_date", detail)
    return found[["day", "time", "east"]]


def _of_texts(table: Table, cells: pd.Series, spec: LayoutSpec, calendar: str) -> pd.DataFrame:
    split = cells.astype(object).map(tidy).str.extract(_DAY_AND_TIME).fillna("")
    texts = written = split[0].drop_duplicates().rename(cells.name)
    if not spec.date_format:
        texts = texts.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
        texts = texts.str.replace(r"[-/., ]+", "-", regex=True)
    usual = ["%Y-%m-%d"] if texts.iloc[0][:4].isdigit() else ["%d-%m-%Y", "%m-%d-%Y"]
    forms = [spec.date_format] if spec.date_format else usual
    found = (texts.str.extract(_pattern(table, form)) for form in forms)
    readings = [_ordinals(parts, calendar).rename(cells.name) for parts in found]
    days, *others = sorted(readings, key=lambda days: -days.count())
    detail = f"is no date of the {calendar} calendar, or not in the form expected. Correct it, or set "
    detail += "`table.date_format`, such as %d/%m/%y. A spreadsheet's day numbers must be saved as dates."
    table.refuse(days.isna(), "unreadable_date", detail)
    choice = "%d{0}%m{0}%Y or %m{0}%d{0}%Y".format(re.sub(r"\d", "", written.iloc[0])[:1])
    detail = f"may have the day or the month first. Set `table.date_format` to {choice}."
    for other in others:
        table.refuse((other != days) & other.notna().all(), "ambiguous_date", detail)
    ahead = ("%y" in forms[0]) & (days > (date.today() - date(2000, 1, 1)).days)
    table.refuse(ahead, "ambiguous_date", "has no century. Write years in full.")
    return _times(table, split[1].rename(cells.name)).assign(day=split[0].map(days.set_axis(written)))


def _pattern(table: Table, form: str) -> str:
    fields = "".join(re.findall("%(.)", form)).translate(str.maketrans("ybB", "Ymm", "aA"))
    if "".join(sorted(fields)) not in ("Ydm", "Yj"):
        raise table.error("unreadable_date", f"`table.date_format` is `{form}`; write it like %d.%m.%Y.")
    return f"(?i)^{re.sub('%(.)', lambda match: _DIRECTIVES[match[1]], re.escape(form))}$"


def _ordinals(parts: pd.DataFrame, calendar: str) -> pd.Series:
    """From columns that are named after a format's directives. NaN where there is no such day."""
    numbers = parts.apply(pd.to_numeric, errors="coerce")
    year = numbers["Y"] if "Y" in parts else (numbers["y"] + 31) % 100 + 1969  # As POSIX has it.
    month = numbers["m"].fillna(parts["m"].astype(str).str.lower().map(_MONTHS)) if "m" in parts else 1
    day, span = (numbers["j"], 10_000) if "j" in parts else (numbers["d"], 100)
    valid = year.isin(range(1583 if calendar == "standard" else 1, 9999)) & np.isin(month, range(1, 13))
    valid &= day.isin(range(1, 367))
    first = (year * 10_000 + month * 100 + 1).where(valid, 20000101)
    days = dates.ordinals(first.to_numpy(int), calendar) + day.where(valid, 1).astype(int) - 1
    return days.where(valid & (dates.from_ordinals(days.to_numpy(), calendar) // span == first // span))


def _times(table: Table, texts: pd.Series) -> pd.DataFrame:
    def seconds(text: str) -> tuple[float, float]:
        if not (match := _TIME.fullmatch(text or "0")):
            return np.nan, np.nan
        hour, minute, second, east, more = (int(match[n] or 0) for n in (1, 2, 3, 7, 8))
        hour = hour % 12 + 12 * (match[4].lower() == "pm") if match[4] else hour
        ahead = int(f"{match[6] or ''}{east * 3600 + more * 60}") if match[5] or match[6] else np.nan
        return hour * 3600 + round(minute + second / 60) * 60, ahead

    which, distinct = pd.factorize(texts)
    found = pd.DataFrame(np.array(list(map(seconds, distinct)))[which], texts.index, ["time", "east"])
    detail = "has no time of day like 13:30. Correct it, or set `table.date`."
    table.refuse(found["time"].isna().rename(texts.name), "unreadable_date", detail)
    return found
