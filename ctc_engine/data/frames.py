"""Days, outlooks and scores as DataFrames, alike from a model in hand and from a server."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ctc_engine.data import dates, labelled
from ctc_engine.specs.regimes import LIFE_CYCLE_COLUMNS
from ctc_engine.text import skill
from ctc_engine.text.climate.table import Table, chosen
from ctc_engine.text.exports import DAY_KEYS, Day

_DTYPES = {"distance": "float64", "outlier": "boolean"}
_DTYPES |= dict.fromkeys(["type", "runner_up", "lead_days", "members"], "Int64")
_PREFIXES = {"indices": "", "probabilities": "probability_", "calibrated": "calibrated_"}


def days_frame(days: Sequence[Day], calendar: str) -> pd.DataFrame:
    """By date, with a column for each index and probability, and the type's name last."""
    frame = pd.DataFrame(days or dict.fromkeys([*DAY_KEYS, "name"], ()))
    frame = frame.astype({column: dtype for column, dtype in _DTYPES.items() if column in frame})
    for key, prefix in _PREFIXES.items():
        if key in frame:
            figures = pd.DataFrame([day.get(key) or {} for day in days], dtype=float)
            frame = frame.drop(columns=key).join(figures.add_prefix(prefix))
    frame["name"], text = frame.pop("name"), frame.pop("date")
    return frame.set_axis(labelled.time_index(np.array(list(map(dates.parse, text)), int), calendar, "date"))


def life_cycles_frame(cycles: Sequence[Mapping[str, Any]], calendar: str) -> pd.DataFrame:
    """Its dates are of the kind that index a frame of days."""
    frame = pd.DataFrame(cycles, columns=LIFE_CYCLE_COLUMNS)
    for column in "onset", "maximum", "decay":
        days = np.array([dates.parse(cycle[column]) for cycle in cycles], int)
        frame[column] = labelled.time_index(days, calendar if cycles else "standard", column).values
    return frame.astype({"type": int, "days": int, "peak": float, "complete": bool})


def skill_frame(table: str, answer: skill.Answer) -> pd.DataFrame:
    """A table of an outlook or a verification. `attrs` has what the answer says of all its rows."""
    keys = skill.keys(table, answer)
    frame = pd.DataFrame(list(skill.TABLES[table](answer)) or dict.fromkeys(keys, ())).set_index(keys)
    frame = frame.astype(dict.fromkeys(frame.columns[frame.isna().all()], float))
    frame.attrs = {key: one for key, one in answer.items() if key not in ("leads", "groups", "windows")}
    return frame


def table_frame(tables: Mapping[str, Table], name: str, found: Any) -> pd.DataFrame:
    """One of a result's tables. A figure that is null in every row is NaN, as it would be in some."""
    index, rows = chosen(tables, name)
    frame = pd.DataFrame(list(rows(found)) or dict.fromkeys(index, ()))
    blank = frame.columns[frame.isna().all()].drop(index, errors="ignore")
    return frame.astype(dict.fromkeys(blank, float)).set_index(index)
