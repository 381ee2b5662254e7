"""`ctc push`: send analyses or a forecast to a server, and wait for their types."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from ctc_cli.client import Client
from ctc_engine.errors import InputError


def push(client: Client, files: list[Path], classification: str, kind: str, spec: dict[str, Any]) -> None:
    """Print a line for each day. What was published stays on the server, and the files do not."""
    address = f"classifications/{quote(classification, safe='')}"
    client.get(address)  # A wrong name or key fails before anything is uploaded.
    collection, show = ("forecasts", _print_runs) if kind == "forecast" else ("assignments", _print_days)
    spec = spec if kind == "forecast" else spec | {"publish": kind}

    def post() -> dict[str, Any]:
        return client.compute(f"{address}/{collection}", spec | {"files": list(map(client.upload, files))})

    try:
        done = post()
    except InputError as error:
        if error.code != "unknown_input":
            raise
        done = post()  # Another push of the same bytes freed them just after they were sent.
    show(done)
    client.free(f"{collection}/{done['id']}")
    for file in done["spec"]["files"]:
        client.free(f"files/{file}")


def _print_runs(forecast: dict[str, Any]) -> None:
    for run in forecast["runs"]:
        for day in run["days"]:
            support = f"{day['probabilities'][str(day['type'])]:.0%} of {day['members']}"
            print(day["date"], day["type"], "forecast", support, "from", run["start"])


def _print_days(assignment: dict[str, Any]) -> None:
    for day in assignment["days"]:
        marks = [*day["flags"], *["outlier"] * bool(day["outlier"])]
        print(day["date"], day["type"] or "-", day["status"] or day["reason"], *marks)
