"""The reading path for tables: each file to rows of numbers, then each station to days."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from ctc_engine import dates, progress
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.notes import naming, once_each, ranges
from ctc_engine.readers.quantities import RAIN
from ctc_engine.readers.refusals import require_files, require_within
from ctc_engine.readers.tables.cells import read_cells
from ctc_engine.readers.tables.columns import Columns, choose, flagged
from ctc_engine.readers.tables.daily import daily
from ctc_engine.readers.tables.headings import bare, bracketed
from ctc_engine.readers.tables.measure import converted, kind_named, measure
from ctc_engine.readers.tables.numbers import read_numbers
from ctc_engine.readers.tables.stamps import as_dates, read_stamps
from ctc_engine.readers.tables.table import listing
from ctc_engine.specs.dataset import DatasetSpec, Limits, Quantity
from ctc_engine.specs.table import TableSpec
from ctc_engine.stations import Stations

_CALENDAR = "standard"
_ECAD_INDEX = re.compile(r"\b(stations|sources|elements|metadata|date_timestamp)\.txt$")
_MOST_NOTES = 100


@dataclass(frozen=True, eq=False)
class _Part:
    file: str
    rows: pd.DataFrame
    """One for each value: name, value, day, time, east, is_amount, file and line."""
    quantity: Quantity
    variable: str
    notes: list[str]

    @property
    def holding(self) -> str:
        return f"`{self.variable}` ({self.quantity})"


def read_stations(sources: Sequence[Source], spec: DatasetSpec, limits: Limits) -> Stations:
    require_files(sources)
    if spec.region or spec.accumulation in ("since_midnight", "running"):
        raise InputError(
            "not_for_tables",
            "A table takes no `region`, and no `accumulation` of running totals. Choose stations with "
            "`table.values`, and give the rain of each step.",
        )
    is_ecad = any(re.search(r"_(STA|SOU)ID\d+\.txt$", source.name) for source in sources)
    wanted = [source for source in sources if not (is_ecad and _ECAD_INDEX.search(source.name))]
    parts = [_part(one, spec, limits) for one in progress.counted(sorted(wanted, key=lambda one: one.name))]
    _require_alike(parts)
    files = naming({part.file for part in parts})
    notes = list(once_each([(part.file, part.notes) for part in parts]))
    notes += ["Skipped ECA&D's lists of stations and sources."] if len(wanted) < len(sources) else []

    rows = pd.concat([part.rows for part in parts], ignore_index=True)
    series = {}
    same = {name: name.casefold() for name in rows["name"].unique()}
    for _, own in rows.groupby(rows["name"].map(same)):
        name = own["name"].iloc[0]
        values, done = daily(name, own, spec.table or TableSpec())
        values.index = as_dates(values.index)
        series[name] = values[dates.within(values.index.to_numpy(), spec.period)]
        notes += [f"{note}." for note in done]
    kept = {name: values.dropna() for name, values in series.items() if values.count()}
    if not kept:
        raise InputError(
            "no_data",
            f"{files}: No day has a value, or steps that cover it evenly. Check `period` and `table.values`.",
        )
    days = np.unique(np.concatenate([values.index for values in kept.values()])).astype(np.int32)
    require_within(limits, "max_field_bytes", 4 * len(days) * len(kept), "The series would take {} bytes")
    notes = [
        f"Read {len(kept):,} series: {listing(list(kept))}.",
        *dict.fromkeys(notes),
        *_on_gaps(series, days),
    ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES:,} more notes."]
    matrix = np.column_stack([values.reindex(days).to_numpy(np.float32) for values in kept.values()])
    return Stations(matrix, tuple(kept), days, _CALENDAR, parts[0].quantity, parts[0].variable, tuple(notes))


def _part(source: Source, spec: DatasetSpec, limits: Limits) -> _Part:
    given = spec.table or TableSpec()
    table = read_cells(source, given, limits)
    stamps = read_stamps(table, given)
    chosen = choose(table, stamps.columns, given, spec.variable)
    table = chosen.table
    how, scale = measure(table, chosen.variable, chosen.units, spec)
    numbers, on_codes = read_numbers(table, chosen.values, given, is_rain=how.kind is RAIN)
    failed = pd.DataFrame({column: flagged(table, column) for column in numbers}) & numbers.notna()
    values, on_values = converted(table, numbers.mask(failed), how, scale, given.genuine)

    unread = [name for name in table.cells if name not in (*chosen.values, *stamps.columns, chosen.station)]
    steps = {
        f"Passed over {listing(unread)}": unread,
        f"Left out {failed.sum().sum():,} values that the quality flags reject": failed.any(axis=None),
        f"Multiplied by {scale or 1:g}": scale not in (None, 1),
        f"Converted {how.stored_units} to {how.quantity.units}": how.stored_units != how.quantity.units,
        f"Added {given.day_offset} to each day's date": given.day_offset,
    }
    notes = [*table.notes, *(note for note, done in steps.items() if done), *on_codes, *on_values]
    when = pd.DataFrame({"day": stamps.day, "time": stamps.time, "east": stamps.east}).loc[values.index]
    rows = pd.concat(when.assign(name=_names(chosen, one, given), value=values[one]) for one in values)
    rows = rows.assign(file=source.name, line=rows.index, is_amount=how.is_amount)
    is_variable = chosen.station or given.station_per_file or kind_named(chosen.variable)
    variable = spec.variable or (is_variable and chosen.variable) or how.quantity.name
    return _Part(source.name, rows, how.quantity, variable, notes)


def _names(chosen: Columns, column: str, spec: TableSpec) -> pd.Series | str:
    table = chosen.table
    if not chosen.station:
        heading = bare(column) if bracketed(column) == chosen.units else column
        return PurePath(table.file).stem if spec.station_per_file else heading
    names = table.cells[chosen.station]
    if (blank := names == "").any():
        detail = "names no station. Fill in every row."
        raise table.fault("no_station", blank.idxmax(), chosen.station, detail)
    return names


def _require_alike(parts: list[_Part]) -> None:
    first = parts[0]
    for part in parts:
        if part.holding.casefold() != first.holding.casefold():
            raise InputError(
                "mixed_variables",
                f"{first.file} holds {first.holding}, and {part.file} {part.holding}. "
                "Give one variable, named in `table.quantity`.",
            )


def _on_gaps(series: dict[str, pd.Series], days: np.ndarray) -> Iterator[str]:
    first, last = dates.ordinals(days[[0, -1]], _CALENDAR)
    span = dates.from_ordinals(np.arange(first - 1, last + 2), _CALENDAR)
    if len(gaps := np.setdiff1d(span[1:-1], days)):
        yield f"Missing in every series: {ranges(gaps, span)}."
    for name, values in series.items():
        if len(partial := values.index[values.isna()].to_numpy()):
            yield f"Left out of `{name}`, as the steps cover only part of the day: {ranges(partial, span)}."
        if not values.count():
            yield f"Left out `{name}`, which has no value."
        elif lacking := len(days) - values.count():
            yield f"`{name}` has no value on {lacking:,} of the {len(days):,} days."
