"""`ctc push`: send analyses or a forecast to a server, and wait for their types."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from ctc_cli.client import Client


def push(client: Client, files: list[Path], classification: str, kind: str, spec: dict[str, Any]) -> None:
    """Print a line for each day."""
    address = f"classifications/{quote(classification, safe='')}"
    client.get(address)  # A wrong name or key fails before anything is uploaded.
    spec = spec | {"files": [client.upload(path) for path in files]}
    if kind == "forecast":
        for run in client.compute(f"{address}/forecasts", spec)["runs"]:
            for day in run["days"]:
                support = f"{day['probabilities'][str(day['type'])]:.0%} of {day['members']}"
                print(day["date"], day["type"], "forecast", support, "from", run["start"])
    else:
        for day in client.compute(f"{address}/assignments", spec | {"publish": kind})["days"]:
            marks = [*day["flags"], *["outlier"] * bool(day["outlier"])]
            print(day["date"], day["type"] or "-", day["status"] or day["reason"], *marks)
