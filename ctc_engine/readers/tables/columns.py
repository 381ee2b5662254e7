"""Which columns and rows hold the values, and what the file says of them."""

import html
import re
from dataclasses import dataclass, replace

import pandas as pd

from ctc_engine.readers.tables import headings
from ctc_engine.readers.tables.headings import bare, bracketed, key
from ctc_engine.readers.tables.measure import kind_named
from ctc_engine.readers.tables.table import Table, listing
from ctc_engine.readers.units import linear
from ctc_engine.specs.table import TableSpec

_GHCN_TENTHS = {"PRCP": "0.1 mm", "TAVG": "0.1 degC", "TMAX": "0.1 degC", "TMIN": "0.1 degC"}


@dataclass(frozen=True, eq=False)
class Columns:
    table: Table
    """Only the rows of the variable."""
    values: list[str]
    station: str | None
    variable: str
    """Empty where the headings name stations."""
    units: str


def choose(table: Table, dates: list[str], spec: TableSpec, variable: str | None) -> Columns:
    station = table.column(spec.station, "table.station") if spec.station else _station(table, spec)
    element = ""
    if found := table.named(headings.ELEMENT):
        table, element = _one_element(table, found[0], variable)
    if spec.values:
        values = list(dict.fromkeys(table.column(name, "table.values") for name in spec.values))
    else:
        values = _values(table, [*dates, station or ""], None if element else variable, is_long=bool(station))
    if len(values) > 1 and (station or spec.station_per_file):
        raise table.error(
            "ambiguous_variable",
            f"Each station has {listing(values)}. Choose one with `variable` or `table.values`.",
        )
    alone = len(values) == 1 and not re.fullmatch(rf"{headings.VALUE}|\d+", key(values[0]))
    name = element or (bare(values[0]) if alone else "")
    return Columns(table, values, station, name, _units(table, values, element))


def flagged(table: Table, column: str) -> pd.Series:
    """The rows where ECA&D or GHCN say that the value failed a check."""
    cells = table.cells
    for name in table.named("q" + re.escape(key(column))):
        return cells[name].isin(["1", "9"])
    for name in table.named(re.escape(key(column)) + "attributes"):
        return cells[name].str.match(r"[^,]*,[A-Z]")
    for name in table.named("qflag"):
        return cells[name].str.fullmatch("[A-Z]")
    return pd.Series(False, cells.index)


def _station(table: Table, spec: TableSpec) -> str | None:
    found = [name for pattern in headings.STATIONS for name in table.named(pattern)]
    # An `id` that differs on every row numbers the rows.
    found = [name for name in found if len(table.cells) == 1 or not table.cells[name].is_unique]
    return found[0] if found and not spec.station_per_file else None


def _one_element(table: Table, column: str, variable: str | None) -> tuple[Table, str]:
    elements = table.cells[column]
    rows = elements.str.casefold() == (variable or elements.iloc[0]).casefold()
    if not (rows.any() if variable else rows.all()):
        raise table.error(
            "ambiguous_variable",
            f"Column `{column}` holds {listing(list(elements.unique()))}. Set `variable` to one of them.",
        )
    return replace(table, cells=table.cells[rows]), elements[rows].iloc[0]


def _values(table: Table, taken: list[str], variable: str | None, *, is_long: bool) -> list[str]:
    flags = [name for name in table.cells if name.upper().startswith(("Q_", "QN_"))]
    # `NO` is also a gas and a country, and `DD` the wind, so a name in the spec comes first.
    if variable and (named := table.named(re.escape(key(variable)))):
        return named
    others = {*taken, *flags, *table.named(headings.DESCRIPTIVE)}
    found = [name for name in table.cells if name not in others]
    if not found:
        raise table.error("no_data", f"None of {listing(table.cells)} holds values. Set `table.values`.")
    variables = [name for name in found if kind_named(bare(name))]
    if variable and variables and (len(found) > 1 or is_long or key(variable) != key(found[0])):
        table.column(variable, "variable")
    # No station is called `value` or `max`, so the columns beside such a one are no stations either.
    generic = set(found) & set(table.named(f"{headings.VALUE}|{headings.STATISTIC}"))
    if len(found) > 1 and (variables or generic):
        raise table.error(
            "ambiguous_variable",
            f"{listing(found)} look like different variables, not stations. "
            "Choose with `variable` or `table.values`; name a column of stations in `table.station`.",
        )
    return found


def _units(table: Table, values: list[str], element: str) -> str:
    if list(table.cells) == headings.GHCN_COLUMNS:
        return _GHCN_TENTHS.get(element, "")
    stated = {bracketed(name) for name in values}
    for column in table.named(headings.UNITS):
        stated = set(table.cells[column]) - {""} or stated
    if len(stated) > 1 and (table.named(headings.UNITS) or sum(map(_is_unit, stated)) > 1):
        raise table.error(
            "mixed_units",
            f"The values are in {listing(sorted(stated))}. Convert them, or choose with `table.values`.",
        )
    if len(stated) == 1 and (units := stated.pop()):
        return units
    # As in ECA&D's "24-28 TG   : mean temperature in 0.1 °C".
    legend = re.compile(rf"\b{re.escape(values[0])} *[:=].*? \(?in ((?:0\.0*1 ?)?[^\s,;)]+)", re.I)
    return next((match[1] for title in table.titles if (match := legend.search(html.unescape(title)))), "")


def _is_unit(text: str) -> bool:
    return any(linear(text, target) for target in ("degC", "m", "m/s", "Pa", "W", "J", "kg m-3", "%"))
