"""Forecast runs as one flat table, alike for a CSV file and a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_COLUMNS = "date", "lead_days", "type", "name", "members", "outliers", "flags"


def run_rows(runs: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """A row for each day of each run."""
    for run in runs:
        for day in run["days"]:
            shares = {f"probability_{number}": share for number, share in day["probabilities"].items()}
            yield {"start": run["start"], **{column: day[column] for column in _COLUMNS}, **shares}
