"""The tables that `assign` and `forecast` give, taken back as the days and the run that they hold."""

import pandas as pd

from ctc_engine.classification import regime_series
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.errors import InputError
from ctc_engine.specs.forecast import ForecastRun, to_the_minute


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
        {
            "date": f"{date.year:04}-{date.month:02}-{date.day:02}",
            "type": type,
            "status": status,
            "indices": indices,
        }
        for date, type, status, indices in rows
    )
    return regime_series.catalogue_of(days, calendar)


def run_of(table: pd.DataFrame) -> ForecastRun:
    """A part of a table keeps all its `attrs`, so its index says which run is meant."""
    if not (isinstance(table, pd.DataFrame) and "runs" in table.attrs):
        raise InputError("invalid_run", "`run` must be a table that `forecast` gave.")
    runs = [ForecastRun.model_validate(run) for run in table.attrs["runs"]]
    if "start" in table.index.names:
        starts = {to_the_minute(str(start)) for start in table.index.unique("start")}
        runs = [run for run in runs if to_the_minute(run.start) in starts]
    if len(runs) != 1:
        raise InputError(
            "invalid_run", f"The table holds {len(runs)} runs. Choose one: `table.loc[[start]]`."
        )
    return runs[0]
