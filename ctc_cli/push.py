"""`ctc push`: send analyses or a forecast to a server, and wait for their types."""

from typing import Any, Literal

from ctc_cli import lines
from ctc_client import Client, ServiceError
from ctc_engine.errors import InputError

Kind = Literal["final", "provisional", "forecast"]


def push(client: Client, files: list[str], classification: str, kind: Kind, spec: dict[str, Any]) -> None:
    """Print what is now in force on each day. What was published stays, and the files do not."""
    show = _show_runs if kind == "forecast" else _show_days
    try:
        with client.within(client.timeout):
            show(client, client.push(classification, files, kind, **spec))
    except ServiceError as error:
        raise InputError(error.code, f"{error}{' Raise --timeout.' * (error.code == 'timeout')}") from error


def _show_runs(client: Client, forecast: dict[str, Any]) -> None:
    address = f"classifications/{forecast['classification']}/runs/{forecast['spec']['system']}"
    lines.notes(note for run in forecast["runs"] for note in run["notes"])
    for sent in forecast["runs"]:
        lines.run(client.request("GET", f"{address}/{sent['start']}"))


def _show_days(client: Client, assignment: dict[str, Any]) -> None:
    sent, address = assignment["days"], f"classifications/{assignment['classification']}/catalogue"
    catalogue = client.request("GET", address, start=sent[0]["date"], end=sent[-1]["date"])
    held = {day["date"]: day for day in catalogue["days"]}
    lines.notes(assignment["summary"]["notes"])
    for own in sent:
        lines.day(held.get(own["date"], own), sent=own)
    if refused := assignment["published"]["refused"]:
        cause = (
            f"The catalogue kept its own on {refused} of the {len(sent)} days. A training day never changes, "
            "and no day gives way to a less final one or to an earlier request."
        )
        if refused == len(sent):
            raise InputError("nothing_published", f"Nothing was published. {cause}")
        lines.notes([cause])
