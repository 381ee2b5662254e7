"""Days and tables as the text of a file, alike for the server and the command."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.day import PlainDay, Reason
from ctc_engine.specs.regimes import LIFE_CYCLE_COLUMNS

Day = dict[str, Any]
DAY_KEYS = tuple(PlainDay.model_fields)
FLAG_SEPARATOR = ";"
_BOOLEANS = {True: "true", False: "false", None: ""}
_LAST = "tied", "typed_by", "name"
_LATE = "calibrated_", "index_g"
"""These came after the forecasts' columns, which keep their places."""
_PREFIXES = {"indices": "index_", "probabilities": "probability_", "calibrated": "calibrated_"}


def untyped(date: str, reason: Reason | None) -> Day:
    return dict.fromkeys(DAY_KEYS) | {"date": date, "flags": [], "reason": reason}


def with_names(days: list[Day], types: Sequence[TypeInfo]) -> list[Day]:
    """The same days, each given its type's name. Names can change, so they are never stored with days."""
    names = [None, *(info.name for info in types)]
    for day in days:
        day["name"] = names[day["type"] or 0]
    return days


def days_as_csv(days: Sequence[Day]) -> str:
    return "".join(batches_as_csv(lambda: [days]))


def batches_as_csv(batches: Callable[[], Iterable[Sequence[Day]]]) -> Iterator[str]:
    """The days are gone through twice, since any of them may add a column."""
    shapes = {_shape(day): day for batch in batches() for day in batch}
    found = dict.fromkeys([*DAY_KEYS, *(column for day in shapes.values() for column in _flat(day))])
    columns = [
        *sorted((one for one in found if one not in _LAST), key=lambda one: one.startswith(_LATE)),
        *(one for one in _LAST[:-1] if one in found),
        "name",
    ]
    yield _csv(columns, [])
    for batch in batches():
        yield _csv(columns, map(_flat, batch), header=False)


def days_as_cla(days: Sequence[Day]) -> str:
    """A cost733class catalogue."""
    return "".join(
        "{:4}{:3}{:3}{:6}\n".format(*map(int, day["date"].split("-")), day["type"] or -1) for day in days
    )


def life_cycles_as_csv(cycles: Iterable[Mapping[str, Any]]) -> str:
    rows = ({**one, "name": _inert(one["name"]), "complete": _BOOLEANS[one["complete"]]} for one in cycles)
    return _csv(LIFE_CYCLE_COLUMNS, rows)


def table_as_csv(table: Iterable[Mapping[str, Any]]) -> str:
    """Text that a spreadsheet would run gains an apostrophe. A table without rows is empty."""
    rows = [{column: _inert(cell) for column, cell in row.items()} for row in table]
    return _csv(rows[0], rows) if rows else ""


def columns_as_csv(names: Sequence[str], batches: Iterable[Mapping[str, Sequence[Any]]]) -> Iterator[str]:
    """A long table that comes in batches of columns. Its only text from users is the column `name`."""
    yield _csv(names, [])
    for batch in batches:
        inert = {name: _inert(name) for name in set(batch["name"])}
        columns = {**batch, "name": [inert[name] for name in batch["name"]]}
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(zip(*(columns[name] for name in names), strict=True))
        yield text.getvalue()


def _csv(columns: Collection[str], rows: Iterable[Mapping[str, Any]], *, header: bool = True) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    if header:
        writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def _shape(day: Day) -> tuple[str | None, ...]:
    """Days of one shape have the same columns."""
    return *day, None, *day.get("indices", ()), None, *day.get("probabilities", ())


def _flat(day: Day) -> Day:
    row: Day = day | {"outlier": _BOOLEANS[day["outlier"]], "flags": FLAG_SEPARATOR.join(day["flags"])}
    row["name"] = _inert(day.get("name"))
    if "tied" in day:
        row["tied"] = FLAG_SEPARATOR.join(map(str, day["tied"]))
    for key, prefix in _PREFIXES.items():
        row |= {prefix + name: figure for name, figure in row.pop(key, {}).items()}
    return row
