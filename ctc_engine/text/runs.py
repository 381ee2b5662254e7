"""Forecast runs as flat tables, alike for a file and a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ctc_engine.text.exports import FLAG_SEPARATOR

_COLUMNS = "date", "lead_days", "type", "name", "members", "outliers", "flags"


def run_rows(runs: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """A row for each day of each run. If any is calibrated, all have those columns."""
    runs = list(runs)
    calibrated = next((day["calibrated"] for run in runs for day in run["days"] if "calibrated" in day), ())
    for run in runs:
        for day in run["days"]:
            shares = {f"probability_{number}": share for number, share in day["probabilities"].items()}
            tied = FLAG_SEPARATOR.join(map(str, day.get("tied", ()))) or None
            blend = {f"calibrated_{number}": day.get("calibrated", {}).get(number) for number in calibrated}
            facts = {key: day[key] for key in _COLUMNS}
            yield {"start": run["start"], **facts, **shares, "tied": tied, **blend}


def member_columns(
    run: Mapping[str, Any], names: Sequence[str], indexed: Sequence[str]
) -> dict[str, list[Any]]:
    """A stored run in long form: a row for each day and member, with these indices."""
    votes = [(day, member, type) for day in run["days"] for member, type in day["member_types"].items()]

    def index(name: str) -> Iterator[float | None]:
        for day in run["days"]:
            yield from map((day.get("member_indices") or {}).get(name, {}).get, day["member_types"])

    return {
        **{key: [run[key]] * len(votes) for key in ("system", "start", "arrived_at", "typed_by")},
        **{key: [day[key] for day, _, _ in votes] for key in ("date", "lead_days")},
        "member": [int(member) for _, member, _ in votes],
        "type": [type for _, _, type in votes],
        "name": [names[type - 1] for _, _, type in votes],
        **{f"index_{name}": list(index(name)) for name in indexed},
    }
