"""One station's rows to one value a day. Rows have the columns that `reading` gives them."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import DAY
from ctc_engine.specs.table import TableSpec

_EPOCH = np.datetime64("2000-01-01T00:00:00")
_NOUNS = {"sum": "totals", "mean": "means", "max": "maxima", "min": "minima"}


def daily(name: str, rows: pd.DataFrame, spec: TableSpec, notes: list[str]) -> pd.Series:
    """Values by the day's ordinal. A day that is covered only in part is NaN."""
    times = rows.drop_duplicates(["day", "time"])
    if times.duplicated("day", keep=False).mean() > 0.5:
        return _from_steps(name, rows, spec, notes)
    if len(days := np.sort(times["day"].unique())) > 2 and np.median(np.diff(days)) >= 28:
        remedy = "Give daily values" + ", or correct `table.date_format`" * bool(spec.date_format)
        raise InputError("not_daily", f"{_first(rows)}: `{name}` has rows a month or more apart. {remedy}.")
    if rows["time"].any():
        notes.append("Took one row a day as the date written, whatever its time.")
    return _once(name, rows.assign(at=rows["day"] * DAY), notes).set_index("day")["value"].dropna()


def _from_steps(name: str, rows: pd.DataFrame, spec: TableSpec, notes: list[str]) -> pd.Series:
    statistic, *others = rows["statistic"].unique()
    stamp = spec.stamp or ("end" if (rows["time"] == DAY).any() else None)
    if others or (statistic == "sum" and not stamp):
        raise InputError(
            "ambiguous_accumulation",
            f"{_first(rows)}: `{name}` has several amounts of rain a day. Give them in one unit, and "
            "set `table.stamp` to `end` if each fell before its time, or to `start` if after.",
        )
    clock = "in UTC" if spec.timezone or rows["east"].notna().any() else "by the clock as written"
    rows = _once(name, rows.assign(at=_instants(rows, spec.timezone)), notes)
    at = rows["at"].astype(int) - (stamp == "end")
    day = at // DAY
    # A network may change its step, so each month has its own.
    month = (_EPOCH + at.to_numpy()).astype("datetime64[M]").astype(int)
    step = at.groupby(day).diff().groupby(month).transform("quantile", 0.25, interpolation="lower")
    slots = rows["value"].dropna().groupby([day, at % DAY // step]).agg(statistic).groupby(level=0)
    whole = slots.count() * step.groupby(day).first() == DAY
    midnight = "closing" if stamp == "end" else "opening"
    notes.append(f"Made daily {_NOUNS[statistic]} of whole days, {clock}, with 00:00 {midnight} the day.")
    return slots.agg(statistic).where(whole).reindex(day[rows["value"].notna()].unique())


def _instants(rows: pd.DataFrame, timezone: str | None) -> pd.Series:
    written = rows["day"] * DAY + rows["time"]
    if not timezone:
        return written - rows["east"].fillna(0)
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        detail = f"`table.timezone` is `{timezone}`. Give a name such as Europe/Madrid."
        raise InputError("unknown_timezone", detail) from None
    # When the clocks go back, an hour comes twice, first in summer time.
    first = ~rows.duplicated(["place", "day", "time"]).to_numpy()
    local = pd.Series(_EPOCH + written.to_numpy(int), rows.index)
    local = local.dt.tz_localize(zone, ambiguous=first, nonexistent="NaT").dt.tz_convert(None)
    instants = (written - rows["east"]).fillna((local - _EPOCH).dt.total_seconds())
    if (lost := rows[instants.isna() & rows["value"].notna()]).size:
        detail = "If its clock has no summer time, set `table.timezone` to such as Etc/GMT-1, which is UTC+1."
        raise InputError("unreadable_date", f"{_first(lost)}: {timezone} skipped this time. {detail}")
    return instants


def _once(name: str, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """In order of time, without repeats. A value is preferred to none."""
    rows = rows.dropna(subset="at").sort_values(["at", "value"])
    again = rows["at"].duplicated() & rows["value"].notna()
    if (clash := again & ~np.isclose(rows["value"], rows["value"].shift(), rtol=1e-6, atol=1e-9)).any():
        pair = rows.iloc[clash.argmax() - 1 :][:2]
        one, other = (f"{row.value:g} ({row.place} {row.line})" for row in pair.itertuples())
        when = str(pd.Timestamp(_EPOCH + int(pair["at"].iloc[0]))).removesuffix(" 00:00:00")
        remedy = "If the clocks went back, set `table.timezone`. " if rows["time"].any() else ""
        remedy += "If a column names stations, set `table.station`; if it holds hours, add it to `table.date`"
        if pair["place"].nunique() > 1:
            remedy = "Give one variable's files. If each is a station, set `table.station_per_file`"
        detail = f"`{name}` has two values for {when}: {one} and {other}. {remedy}. Or remove the wrong one."
        raise InputError("conflicting_values", detail)
    notes.extend(["Dropped identical repeats."] if again.any() else [])
    return rows.drop_duplicates("at")


def _first(rows: pd.DataFrame) -> str:
    return f"{rows['place'].iloc[0]} {rows['line'].iloc[0]}"
