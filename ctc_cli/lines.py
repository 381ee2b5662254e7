"""Days and forecast days, a line each, for programs to read. Notes go apart from them, to stderr."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

Day = Mapping[str, Any]


def day(held: Day, sent: Day | None = None) -> None:
    marks = [*held["flags"], *["outlier"] * bool(held["outlier"])]
    if sent and _state(sent) != _state(held):
        marks.append(f"(sent: {_state(sent)})")
    print(held["date"], _state(held), *marks, *_name(held))


def run(found: Mapping[str, Any]) -> None:
    for one in found["days"]:
        support = f"{one['probabilities'][str(one['type'])]:.0%} of {one['members']}"
        marks = [*one["flags"], *([f"tied:{','.join(map(str, one['tied']))}"] if one.get("tied") else [])]
        print(one["date"], one["type"], "forecast", support, "from", found["start"], *marks, *_name(one))


def notes(lines: Iterable[str]) -> None:
    for note in dict.fromkeys(lines):
        print(f"- {note}", file=sys.stderr)


def _state(one: Day) -> str:
    return f"{one['type'] or '-'} {one['status'] or one['reason']}"


def _name(one: Day) -> list[str]:
    """Quoted, as it may hold spaces or read like a flag. An older server gives none."""
    return [json.dumps(one["name"], ensure_ascii=False)] if one.get("name") else []
