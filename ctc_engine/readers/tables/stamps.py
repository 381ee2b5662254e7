"""The date and time of each row. The order of day and month is never guessed."""

import re
from dataclasses import dataclass

import cftime
import numpy as np
import pandas as pd

from ctc_engine import dates
from ctc_engine.readers.tables import headings
from ctc_engine.readers.tables.table import Table, listing
from ctc_engine.specs.table import LayoutSpec

_DAY_AND_TIME = (
    r"(?i)^(?P<day>\d{8}(?=(?:\d\d){1,3}$)|.*?)"
    r"(?:[T ]*(?P<time>(?<=^\d{8})(?:\d\d){1,3}|(?<=[T ])\d\d?:\d\d.*))?$"
)
_TIME = (
    r"(?i)^(?P<hour>[01]?\d|2[0-4])(?::?(?P<minute>[0-5]\d)(?::?(?P<second>[0-5]\d)(?:\.\d+)?)?)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<east>\d\d):?(?P<more>\d\d)?)?$"
)
_FORMS = "%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%Y-%b-%d"


@dataclass(frozen=True, eq=False)
class Stamps:
    """Each is indexed by line number."""

    columns: list[str]
    day: pd.Series
    """The date, moved by `day_offset`."""
    time: pd.Series
    """The time of day as written, from 0 to 24 hours."""
    east: pd.Series
    """How far the clock is ahead of UTC, or NaT if the row does not say."""


def read_stamps(table: Table, spec: LayoutSpec) -> Stamps:
    columns = _named(table, spec)
    cells = [table.cells[name] for name in columns]
    if len(cells) >= 3:
        texts = cells[0] + "-" + cells[1] + "-" + cells[2]
        day = _days(table, columns[:3], texts, "%Y-%m-%d")
        clock = cells[3] if len(cells) > 3 else pd.Series("", texts.index)
        clock = clock + ":" + cells[4].str.zfill(2) if len(cells) > 4 else clock
    else:
        parts = cells[0].str.extract(_DAY_AND_TIME).fillna("")
        day = _days(table, columns[:1], parts["day"], spec.date_format)
        clock = cells[1] if len(cells) > 1 else parts["time"]
    return Stamps(columns, day + pd.Timedelta(days=spec.day_offset), *_times(table, columns[-1], clock))


def read_dates(table: Table, spec: LayoutSpec, calendar: str) -> tuple[list[str], pd.Series]:
    """The date's columns, and each row's YYYYMMDD. cftime reads a model's calendar, which pandas cannot."""
    if dates.same_calendar(calendar, "standard"):
        stamps = read_stamps(table, spec)
        return stamps.columns, pd.Series(as_dates(stamps.day), stamps.day.index)
    columns = _named(table, spec)
    texts, form = table.cells[columns[0]].str.extract(_DAY_AND_TIME)["day"], spec.date_format
    if len(columns) >= 3:
        texts, form = table.cells[columns[:3]].agg("-".join, axis=1), None
    days = []
    for line, text in (texts if form else _dashed(texts)).items():
        try:
            day = cftime.datetime.strptime(text, form or "%Y-%m-%d", calendar)
        except ValueError:
            detail = f"is no date in the dataset's {calendar} calendar. Check it, or set `table.date_format`."
            raise table.fault("unreadable_date", line, columns[:3][-1], detail) from None
        days.append(day.year * 10_000 + day.month * 100 + day.day)
    return columns, pd.Series(dates.shifted(np.array(days), calendar, spec.day_offset), texts.index)


def as_dates(days: pd.Series | pd.Index) -> np.ndarray:
    """As YYYYMMDD integers."""
    index = pd.DatetimeIndex(days)
    return (index.year * 10_000 + index.month * 100 + index.day).to_numpy()


def _named(table: Table, spec: LayoutSpec) -> list[str]:
    return [table.column(name, "table.date") for name in spec.date] if spec.date else _columns(table)


def _dashed(texts: pd.Series) -> pd.Series:
    plain = texts.str.replace(r"^(\d{4})(\d\d)(\d\d)(?:\.0)?$", r"\1-\2-\3", regex=True)
    return plain.str.replace(r"[-/., ]+", "-", regex=True)


def _columns(table: Table) -> list[str]:
    date, time, minute = map(table.named, [headings.DATE, headings.TIME, headings.MINUTE])
    year, month, day = map(table.named, [headings.YEAR, headings.MONTH, headings.DAY])
    first = table.cells.iloc[0]
    whole = [name for name in table.cells if re.match(r"\d{8}|\w+[-/. ]\w+,?[-/. ]\d", first[name])]
    hours = [name for name in time if name not in whole][:1]
    if year and month and day and not set(date) & set(whole):
        return [year[0], month[0], day[0], *hours, *minute[: len(hours)]]
    found = [name for name in date + time + day if name in whole] or date or whole
    if len(found) == 1:
        return found + ([] if ":" in first[found[0]] else [name for name in hours if name not in found])
    if not found and list(table.cells)[:3] == ["1", "2", "3"] and len(first["1"]) == 4:
        return ["1", "2", "3"]
    raise table.error(
        "ambiguous_date",
        f"It is not clear which of {listing(found or table.cells)} holds the date. Set `table.date`.",
    )


def _days(table: Table, columns: list[str], texts: pd.Series, form: str | None) -> pd.Series:
    if form:
        readings = {form: _parsed(table, texts, form)}
    else:
        plain = _dashed(texts)
        readings = {one: _parsed(table, plain, one) for one in _FORMS}
    best, *others = sorted(readings.values(), key=lambda days: days.isna().sum())
    if best.isna().any():
        line = best.isna().idxmax()
        if len(columns) > 1:
            detail = f"gives {texts[line][:60]}, which is no date. Correct it, or set `table.date`."
        else:
            cause = f"does not match `{form}`" if form else "is no date, or not in the form of the others"
            detail = (
                f"{cause}. Correct it, or set `table.date_format`, such as %d/%m/%y. "
                "A spreadsheet's day numbers must be saved as dates."
            )
        raise table.fault("unreadable_date", line, columns[-1], detail)
    for other in others:
        if other.notna().all() and (other != best).any():
            line = (other != best).idxmax()
            mark = re.sub(r"\d", "", texts[line])[0]
            raise table.fault(
                "ambiguous_date",
                line,
                columns[0],
                f"may have the day or the month first. Set `table.date_format` to %d{mark}%m{mark}%Y "
                f"or %m{mark}%d{mark}%Y.",
            )
    if form and "%y" in form and (ahead := best > pd.Timestamp.now()).any():
        detail = "has no century. Write years in full."
        raise table.fault("ambiguous_date", ahead.idxmax(), columns[0], detail)
    return best


def _parsed(table: Table, texts: pd.Series, form: str) -> pd.Series:
    try:
        days = pd.to_datetime(texts, format=form, errors="coerce")
    except (ValueError, re.error):
        detail = f"`table.date_format` is `{form}`; write it like %d.%m.%Y."
        raise table.error("unreadable_date", detail) from None
    # pandas also reads `today` and `now`, whatever the format.
    return days.where((days.dt.year >= 1583) & ~texts.isin(["now", "today"])).dt.normalize()


def _times(table: Table, column: str, texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    distinct = texts.drop_duplicates()
    parts = distinct.replace("", "0").str.extract(_TIME)
    if (bad := parts["hour"].isna()).any():
        detail = "has no time of day like 13:30. Correct it, or set `table.date`."
        raise table.fault("unreadable_date", bad.idxmax(), column, detail)
    numbers = parts[["hour", "minute", "second", "east", "more"]].astype(float).fillna(0)
    hour, minute, second, east, more = (numbers[name] for name in numbers)
    hour = hour.where(parts["half"].isna(), hour % 12 + 12 * distinct.str.contains("pm", case=False))
    time = pd.to_timedelta(hour * 3600 + minute * 60 + second, unit="s").dt.round("min")
    sign = parts["sign"].map({"+": 1, "-": -1}).astype(float)
    sign = sign.mask(sign.isna() & distinct.str.contains("Z|UTC|GMT", case=False), 0)
    ahead = pd.to_timedelta(sign * (east * 60 + more), unit="min")
    return texts.map(time.set_axis(distinct)), texts.map(ahead.set_axis(distinct))
