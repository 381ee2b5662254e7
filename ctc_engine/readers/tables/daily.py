"""One station's rows to one value a day. Rows have the columns that `reading` gives them."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.specs.table import TableSpec

_DAY = pd.Timedelta(days=1)


def daily(name: str, rows: pd.DataFrame, spec: TableSpec) -> tuple[pd.Series, list[str]]:
    """Values by date, and notes. A day that is covered only in part is NaN."""
    times = rows.drop_duplicates(["day", "time"])
    if times.duplicated("day", keep=False).mean() > 0.5:
        return _from_steps(name, rows, spec)
    days = np.sort(times["day"].unique())
    if len(days) > 2 and np.median(np.diff(days)) >= 28 * _DAY:
        raise InputError(
            "not_daily",
            f"{rows['file'].iloc[0]}: The rows of `{name}` are a month or more apart. Give daily values, "
            "or check `table.date_format`.",
        )
    rows, notes = _once(name, rows.assign(at=rows["day"]))
    if (rows["time"] > pd.Timedelta(0)).any():
        notes.append("Took one row a day as the date written, whatever its time")
    return rows.set_index("at")["value"].dropna(), notes


def _from_steps(name: str, rows: pd.DataFrame, spec: TableSpec) -> tuple[pd.Series, list[str]]:
    is_amount = rows["is_amount"].all()
    stamp = spec.stamp or ("end" if (rows["time"] == _DAY).any() else None)
    if rows["is_amount"].any() and not (stamp and is_amount):
        raise InputError(
            "ambiguous_accumulation",
            f"{rows['file'].iloc[0]}: `{name}` has several amounts of rain a day. Give them in one unit, and "
            "set `table.stamp` to `end` if each fell before its time, or to `start` if after.",
        )
    in_utc = bool(spec.timezone) or rows["east"].notna().any()
    rows, notes = _once(name, rows.assign(at=_instants(rows, spec.timezone)))
    at = rows["at"] - pd.Timedelta(seconds=int(stamp == "end"))
    day = at.dt.floor("D")
    # A network may change its step, so each month has its own.
    gaps = at.groupby(day).diff()
    step = gaps.groupby(at.dt.to_period("M")).transform("quantile", 0.25, interpolation="lower")
    slots = rows["value"].groupby([day, (at - day) // step])
    by_day = (slots.sum(min_count=1) if is_amount else slots.mean()).groupby(level=0)
    whole = (by_day.count() * step.groupby(day).first() == _DAY).reindex(day.unique(), fill_value=False)
    values = (by_day.sum() if is_amount else by_day.mean()).reindex(whole.index).where(whole)
    notes.append(
        f"Made daily {'totals' if is_amount else 'means'} of whole days, "
        f"{'in UTC' if in_utc else 'by the clock as written'}, "
        f"with 00:00 {'closing' if stamp == 'end' else 'opening'} the day"
    )
    return values[rows["value"].notna().groupby(day).any()], notes


def _instants(rows: pd.DataFrame, timezone: str | None) -> pd.Series:
    written = rows["day"] + rows["time"]
    if not timezone:
        return written - rows["east"].fillna(pd.Timedelta(0))
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            "unknown_timezone", f"`table.timezone` is `{timezone}`. Give a name such as Europe/Madrid."
        ) from None
    # When the clocks go back, an hour comes twice, first in summer time.
    first = ~rows.duplicated(["file", "day", "time"]).to_numpy()
    local = written.dt.tz_localize(zone, ambiguous=first, nonexistent="NaT").dt.tz_convert(None)
    instants = (written - rows["east"]).fillna(local)
    if (lost := rows[instants.isna() & rows["value"].notna()]).size:
        raise InputError(
            "unreadable_date",
            f"{lost['file'].iloc[0]}, line {lost['line'].iloc[0]}: The clocks of {timezone} skipped "
            f"{written[lost.index[0]]}. Check `table.timezone`.",
        )
    return instants


def _once(name: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """In order of time, without repeats. A value is preferred to none."""
    rows = rows.dropna(subset="at").sort_values(["at", "value"])
    again = rows["at"].duplicated() & rows["value"].notna()
    if (clash := again & ~np.isclose(rows["value"], rows["value"].shift(), rtol=1e-6, atol=1e-9)).any():
        place = int(clash.to_numpy().argmax())
        one, other = (
            f"{row.value:g} ({row.file}, line {row.line})" for row in rows[place - 1 : place + 1].itertuples()
        )
        when = str(rows["at"].iloc[place]).removesuffix(" 00:00:00")
        raise InputError(
            "conflicting_values",
            f"`{name}` has two values for {when}: {one} and {other}. Remove one. If they are different "
            "stations, set `table.station` or `table.station_per_file`; if different hours, `table.date`; "
            "if the clocks went back, `table.timezone`.",
        )
    return rows.drop_duplicates("at"), ["Dropped identical repeats"] if again.any() else []
