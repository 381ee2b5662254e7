"""`ctc push`: send analyses or a forecast to a server, and wait for their types."""

import secrets
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ctc_cli.client import Client
from ctc_engine.errors import InputError


def push(client: Client, files: list[Path], classification: str, kind: str, spec: dict[str, Any]) -> None:
    """Print what is now in force on each day. What was published stays, and the files do not."""
    address, holder = f"classifications/{quote(classification, safe='')}", secrets.token_hex(8)
    client.get(address)  # A wrong name or key fails before anything is uploaded.
    collection, show = ("forecasts", _show_runs) if kind == "forecast" else ("assignments", _show_days)
    spec = spec if kind == "forecast" else spec | {"publish": kind}

    def post() -> dict[str, Any]:
        uploads = [client.upload(file, holder) for file in files]
        return client.compute(f"{address}/{collection}", spec | {"files": uploads})

    try:
        done = post()
    except InputError as error:
        if error.code != "unknown_input":
            raise
        done = post()  # Someone deleted the same bytes just after they were sent.
    client.free(f"{collection}/{done['id']}")
    for file in done["spec"]["files"]:
        client.free(f"files/{file}?holder={holder}")
    show(client, done)


def _show_runs(client: Client, forecast: dict[str, Any]) -> None:
    address = f"classifications/{forecast['classification']}/runs/{forecast['spec']['system']}"
    _notes(note for run in forecast["runs"] for note in run["notes"])
    for run in (client.get(f"{address}/{sent['start']}") for sent in forecast["runs"]):
        for day in run["days"]:
            support = f"{day['probabilities'][str(day['type'])]:.0%} of {day['members']}"
            print(day["date"], day["type"], "forecast", support, "from", run["start"], *day["flags"])


def _show_days(client: Client, assignment: dict[str, Any]) -> None:
    sent, address = assignment["days"], f"classifications/{assignment['classification']}/catalogue"
    held = {
        day["date"]: day for day in client.get(address, start=sent[0]["date"], end=sent[-1]["date"])["days"]
    }
    _notes(assignment["summary"]["notes"])
    for own in sent:
        day = held.get(own["date"], own)
        marks = [*day["flags"], *["outlier"] * bool(day["outlier"])]
        marks += [f"(sent: {_state(own)})"] * (_state(own) != _state(day))
        print(day["date"], _state(day), *marks)
    if refused := assignment["published"]["refused"]:
        cause = (
            f"The catalogue kept its own on {refused} of the {len(sent)} days. A training day never changes, "
            "and no day gives way to a less final one or to an earlier request."
        )
        if refused == len(sent):
            raise InputError("nothing_published", f"Nothing was published. {cause}")
        _notes([cause])


def _state(day: dict[str, Any]) -> str:
    return f"{day['type'] or '-'} {day['status'] or day['reason']}"


def _notes(notes: Iterable[str]) -> None:
    """Apart from the days, which programs read."""
    for note in dict.fromkeys(notes):
        print(f"- {note}", file=sys.stderr)
