"""Days as CSV, and as a cost733class catalogue."""

from collections.abc import Sequence

from fastapi import Response

from api.spreadsheets import csv_response
from ctc_store.catalogues import DAY_KEYS, FLAG_SEPARATOR, Day

_BOOLEANS = {True: "true", False: "false", None: ""}
_PREFIXES = {"indices": "index_", "probabilities": "probability_"}


def as_csv(name: str, days: Sequence[Day]) -> Response:
    rows = list(map(_flat, days))
    return csv_response(name, dict.fromkeys([*DAY_KEYS, *(column for row in rows for column in row)]), rows)


def as_cla(name: str, days: Sequence[Day]) -> Response:
    lines = (
        "{:4}{:3}{:3}{:6}\n".format(*map(int, day["date"].split("-")), day["type"] or -1) for day in days
    )
    disposition = f'attachment; filename="{name}.cla"'
    return Response("".join(lines), media_type="text/plain", headers={"Content-Disposition": disposition})


def _flat(day: Day) -> Day:
    row: Day = day | {"outlier": _BOOLEANS[day["outlier"]], "flags": FLAG_SEPARATOR.join(day["flags"])}
    for key, prefix in _PREFIXES.items():
        row |= {prefix + name: figure for name, figure in row.pop(key, {}).items()}
    return row
