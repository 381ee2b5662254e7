"""The tables that `assign` and `forecast` give, and their way back to the days and runs that they hold."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import pandas as pd

from ctc_engine.classification import regime_series
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.errors import InputError
from ctc_engine.specs.forecast import ForecastDay, ForecastRun, to_the_minute

Forecasts: TypeAlias = pd.DataFrame | Sequence[pd.DataFrame]


def of_runs(
    runs: list[ForecastRun],
    classification: Classification,
    shares: Callable[[ForecastDay], dict[str, float] | None],
) -> pd.DataFrame:
    """By start and date, a column for each type. A day without such shares has NaN."""
    types = pd.Index([info.type for info in classification.types], name="type")
    rows = {
        (run.start, day.date): [(shares(day) or {}).get(str(type)) for type in types]
        for run in runs
        for day in run.days
    }
    table = pd.DataFrame(rows, types, dtype=float).T.rename_axis(["start", "date"])
    table.attrs["runs"] = runs
    return table


def catalogue_of(table: pd.DataFrame | None, classification: Classification) -> Catalogue | None:
    if table is None:
        return None
    regime_series.require_regimes(classification.model.regimes)
    names = [name for name in classification.catalogue.indices if name.isdigit()]
    is_days = (
        isinstance(table, pd.DataFrame)
        and all(hasattr(date, "strftime") for date in table.index[:1])
        and {"type", "status"} <= {*table}
    )
    if (
        not is_days
        or {name for name in map(str, table) if name.isdigit()} - {*names}
        or not {*names} <= {*table}
    ):
        raise InputError(
            "invalid_days",
            f"`days` must be a table by date with `type`, `status` and the indices {', '.join(names)}, as "
            "this classification's `assign` gives it.",
        )
    calendar = (
        next((getattr(date, "calendar", None) for date in table.index[:1]), None) or "proleptic_gregorian"
    )
    table = table.dropna(subset=["type", *names])
    rows = zip(table.index, table["type"], table["status"], table[names].to_dict("records"), strict=True)
    days = (
        {"date": _iso(date), "type": type, "status": status, "indices": indices}
        for date, type, status, indices in rows
    )
    return regime_series.catalogue_of(days, calendar)


def analysed(
    days: pd.DataFrame | None, classification: Classification, *, provisional: bool = False
) -> dict[str, int]:
    """The type by date. A training day keeps its own, as on a server."""
    counted, found = ("final", "provisional") if provisional else ("final",), {}
    if days is not None:
        if not {"type", "status"} <= set(getattr(days, "columns", ())):
            raise InputError("no_days", "Give the analyses as `assign` returned them.")
        types = days["type"][days["status"].isin(counted)].dropna()
        if not types.between(1, len(classification.types)).all():
            raise InputError("wrong_classification", "The days are of another classification's types.")
        found = {_iso(date): int(type) for date, type in types.items()}
    trained = classification.catalogue.days()
    return found | {day["date"]: day["type"] for day in trained if day["status"] in counted}


def runs_of(forecast: Forecasts, classification: Classification) -> list[ForecastRun]:
    """By start; of two with one start, the later given. A table that was cut keeps all in its `attrs`."""
    tables: Sequence[Any] = forecast if isinstance(forecast, list | tuple) else [forecast]
    found = {}
    for table in tables:
        if "runs" not in getattr(table, "attrs", ()) or list(table.index.names) != ["start", "date"]:
            raise InputError(
                "no_runs", "Give what `forecast` returned, by start and date. Put several in a list."
            )
        rows = {(to_the_minute(start), date) for start, date in table.index}
        for run in _held(table, classification):
            if days := [day for day in run.days if (run.start, day.date) in rows]:
                found[run.start] = run.model_copy(update={"days": days})
    if not found:
        raise InputError("no_runs", "The forecast has no rows.")
    return [found[start] for start in sorted(found)]


def run_of(table: pd.DataFrame, classification: Classification) -> ForecastRun:
    """A part of a table keeps all its `attrs`, so its index says which run is meant."""
    if not (isinstance(table, pd.DataFrame) and "runs" in table.attrs):
        raise InputError("invalid_run", "`run` must be a table that `forecast` gave.")
    runs = _held(table, classification)
    if "start" in table.index.names:
        starts = {to_the_minute(str(start)) for start in table.index.unique("start")}
        runs = [run for run in runs if to_the_minute(run.start) in starts]
    if len(runs) != 1:
        raise InputError(
            "invalid_run", f"The table holds {len(runs)} runs. Choose one: `table.loc[[start]]`."
        )
    return runs[0]


def _held(table: pd.DataFrame, classification: Classification) -> list[ForecastRun]:
    runs = [ForecastRun.model_validate(run) for run in table.attrs["runs"]]
    if any(len(day.probabilities) != len(classification.types) for run in runs for day in run.days):
        raise InputError("wrong_classification", "The forecast is of another classification's types.")
    return runs


def _iso(date: Any) -> str:
    """Of pandas or cftime."""
    return f"{date.year:04}-{date.month:02}-{date.day:02}"
