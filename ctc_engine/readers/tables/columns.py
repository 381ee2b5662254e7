"""Which columns and rows hold the values, and what the file says of them."""

import re
from dataclasses import replace

import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.tables import headings, providers
from ctc_engine.readers.tables.headings import bare, bracketed, key
from ctc_engine.readers.tables.measure import kind_named
from ctc_engine.readers.tables.spelling import tidy
from ctc_engine.readers.tables.table import Table, listing
from ctc_engine.readers.units import linear
from ctc_engine.specs.table import TableSpec

_USUAL_UNITS = "degC", "m", "m/s", "Pa", "W", "J", "kg m-3", "%"


class OtherVariable(InputError):
    """The file is sound, and certainly holds something else."""


def choose(
    table: Table, dates: list[str], spec: TableSpec, variable: str | None
) -> tuple[Table, list[str], str | None]:
    """Only the variable's rows, their columns of values, and a long table's column of stations."""
    stations = [name for pattern in headings.STATIONS for name in table.named(pattern)]
    # An `id` that differs on every row numbers the rows.
    counters = [name for name in table.named("id") if len(table.cells) > 1 and table.cells[name].is_unique]
    stations = [name for name in stations if name not in counters and not spec.station_per_file]
    station = table.column(spec.station, "table.station") if spec.station else next(iter(stations), None)
    for column in table.named(headings.ELEMENT)[:1]:
        elements = table.text(column)
        rows = elements.str.casefold() == (variable or elements.iloc[0]).casefold()
        if not (rows.any() if variable else rows.all()):
            detail = f"Column `{column}` holds {listing(elements.unique())}. Set `variable` to one of them."
            raise table.error("ambiguous_variable", detail)
        table, variable = replace(table, cells=table.cells[rows]), None
    values = list(dict.fromkeys(table.column(name, "table.values") for name in spec.values or []))
    taken = [*dates, station or "", *(table.column(name, "table.flags") for name in spec.flags or {})]
    values = values or _values(table, taken, variable)
    if len(values) > 1 and (station or spec.station_per_file):
        detail = f"Each station has {listing(values)}. Choose one with `table.values`."
        raise table.error("ambiguous_variable", detail)
    return table, values, station


def flagged(table: Table, column: str, spec: TableSpec) -> pd.Series:
    """The rows whose value failed a check."""
    if spec.flags is None:
        return providers.failed(table, column)
    failed = pd.Series(False, table.cells.index)
    for name, codes in spec.flags.items():
        failed |= table.text(table.column(name, "table.flags")).isin(list(map(tidy, codes)))
    return failed


def _values(table: Table, taken: list[str], variable: str | None) -> list[str]:
    # `NO` is also a gas and a country, and `DD` the wind, so a name in the spec comes first.
    if variable and (named := table.named(re.escape(key(variable)))):
        return named
    flags = [name for name in table.named("q.+") if table.named(re.escape(key(name)[1:]))]
    others = {*taken, *flags, *table.named(headings.DESCRIPTIVE)}
    if not (found := [name for name in table.cells if name not in others]):
        raise table.error("no_data", f"None of {listing(table.cells)} holds values. Set `table.values`.")
    kinds = {kind_named(bare(name)) for name in found}
    if variable and (any(kinds) or table.named(providers.ECAD)):
        is_other = table.named(providers.ECAD) or (kind_named(variable) not in {None, *kinds} and all(kinds))
        detail = f"{table.file}: `variable` names `{variable}`, but the values are in {listing(found)}."
        raise (OtherVariable if is_other else InputError)("unknown_column", detail)
    # No station is called `value` or `max`, so the columns beside such a one are no stations either.
    generic = set(found) & set(table.named(f"{headings.VALUE}|{headings.STATISTIC}"))
    generic |= {name for name in found if re.search(r"[ _.-](max|min|mean|avg)$", bare(name), re.I)}
    if len(found) > 1 and (any(kinds) or generic):
        raise table.error(
            "ambiguous_variable",
            f"{listing(found)} look like different variables, not stations. Choose one with `variable` or "
            "`table.values`. If another names the stations, also set `table.station`.",
        )
    return found


def described(table: Table, values: list[str]) -> tuple[str, str]:
    """The variable and the units, as far as the file says. Headings of stations name no variable."""
    elements = [tidy(table.cells[column].iloc[0]) for column in table.named(headings.ELEMENT)]
    alone = len(values) == 1 and not re.fullmatch(rf"{headings.VALUE}|\d+", key(values[0]))
    name = elements[0] if elements else bare(values[0]) if alone else ""
    listed = {unit for column in table.named("units?") for unit in table.text(column).unique() if unit}
    stated = listed or {bracketed(name) for name in values}
    known = [one for one in stated if any(linear(one, target) for target in _USUAL_UNITS)]
    if len(listed or known) > 1:
        remedy = "Convert them to one" if listed else "Choose columns of one unit with `table.values`"
        raise table.error("mixed_units", f"The values are in {listing(sorted(stated))}. {remedy}.")
    return name, (stated.pop() if len(stated) == 1 else "") or providers.stated_units(table, name)
