"""What a result's flat tables have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ctc_engine.errors import InputError

Row = dict[str, Any]


class Table(NamedTuple):
    keys: list[str]
    """The columns that tell its rows apart."""
    rows: Callable[[Any], Iterable[Row]]


def chosen(tables: Mapping[str, Table], name: str) -> Table:
    if name not in tables:
        raise InputError("unknown_table", f"No table is called `{name}`. Choose from {', '.join(tables)}.")
    return tables[name]
