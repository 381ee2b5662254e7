"""The reading path for tables: each file to rows of numbers, then each station to days."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctc_engine import progress
from ctc_engine.data import dates
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.quantities import RAIN, TEMPERATURE, extreme
from ctc_engine.readers.refusals import require_files, require_within
from ctc_engine.readers.tables import cells, columns, daily, layout, measure, numbers
from ctc_engine.readers.tables.headings import bare, bracketed
from ctc_engine.readers.tables.spelling import lookalikes, tidy
from ctc_engine.readers.tables.stamps import read_stamps
from ctc_engine.readers.tables.table import listing
from ctc_engine.readers.wording import naming, once_each, ranges
from ctc_engine.specs.dataset import DatasetSpec, Limits, Quantity
from ctc_engine.specs.table import TableSpec
from ctc_engine.text.display import counted

_CALENDAR = "standard"
_MOST_NOTES = 100


class _Part(NamedTuple):
    file: str
    rows: pd.DataFrame
    """One for each value: name, value, day, time, east, statistic, place and line."""
    quantity: Quantity
    variable: str
    notes: list[str]


def read_stations(sources: Sequence[Source], spec: DatasetSpec, limits: Limits) -> Stations:
    require_files(sources)
    if spec.region or spec.accumulation in ("since_midnight", "running"):
        remedy = "Choose stations with `table.values`" if spec.region else "Give the rain of each step"
        raise InputError("not_for_tables", f"A table takes no `region`, and no running totals. {remedy}.")
    parts = _parts(sources, spec, limits)
    held = {f"`{part.variable}` ({part.quantity})": part.file for part in parts}
    if len({holding.casefold() for holding in held}) > 1:
        each = " and ".join(f"{file} holds {holding}" for holding, file in list(held.items())[:4])
        raise InputError("mixed_variables", f"{each}. Give the files of one variable, under one heading.")
    notes = list(once_each([(part.file, part.notes) for part in parts]))
    if others := {source.name for source in sources} - {part.file for part in parts}:
        notes.append(f"Passed over {listing(sorted(others))}, with no days of this variable.")

    series = _series(pd.concat([part.rows for part in parts], ignore_index=True), spec, notes)
    if not (kept := {name: values.dropna() for name, values in series.items() if values.count()}):
        remedy = "Widen `period`" if spec.period else "Choose other columns with `table.values`"
        files = naming({part.file for part in parts})
        raise InputError("no_data", f"{files}: No day has a value, or steps that cover it evenly. {remedy}.")
    days = np.unique(np.concatenate([values.index for values in kept.values()])).astype(np.int32)
    require_within(limits, "max_field_bytes", 4 * len(days) * len(kept), "The series would take {} bytes")
    notes = [f"Read {len(kept):,} series: {listing(kept)}.", *dict.fromkeys(notes), *_on_gaps(series, days)]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES:,} more notes."]
    matrix = np.column_stack([values.reindex(days).to_numpy(np.float32) for values in kept.values()])
    return Stations(matrix, tuple(kept), days, _CALENDAR, parts[0].quantity, parts[0].variable, tuple(notes))


def _parts(sources: Sequence[Source], spec: DatasetSpec, limits: Limits) -> list[_Part]:
    # A file that is named like a table, but for a number, is a table too, whatever is left of it.
    forms = {one.name: re.sub(r"\d+", "0", one.name) for one in sources}
    mixed = sources if len(set(forms.values())) > 1 else []
    known = {forms[one.name] for one in mixed if layout.has_days(one, spec.table or TableSpec())}
    ours = sorted((one for one in sources if forms[one.name] in known or not known), key=lambda one: one.name)
    parts, refusals = [], []
    for source in progress.counted(ours):
        try:
            parts.append(_part(source, spec, limits))
        except columns.OtherVariable as refusal:
            refusals.append(refusal)
    if not parts:
        raise InputError(refusals[0].code, refusals[0].detail)
    return parts


def _part(source: Source, spec: DatasetSpec, limits: Limits) -> _Part:
    given = spec.table or TableSpec()
    dated, stamps = read_stamps(table := cells.read_cells(source, given, limits), given, _CALENDAR)
    table, chosen, station = columns.choose(table, dated, given, spec.variable)
    variable, units = columns.described(table, chosen)
    how, scale = measure.measure(table, variable, units, spec)
    written = numbers.read_numbers(table, chosen, given, is_rain=how.kind is RAIN)
    failed = pd.DataFrame({one: columns.flagged(table, one, given) for one in chosen}) & written.notna()
    values = measure.converted(table, written.mask(failed), how, scale, given.genuine)
    unread = [name for name in table.cells if name not in (*chosen, *dated, station)]
    rejected = int(failed.sum().sum())
    steps = {
        f"Passed over {listing(unread)}": unread,
        f"Left out {counted(rejected, 'value')} that the quality flags reject": rejected,
        f"Multiplied by {scale or 1:g}": scale not in (None, 1),
        f"Converted {how.stored_units} to {how.quantity.units}": how.stored_units != how.quantity.units,
        f"Added {given.day_offset} to each day's date": given.day_offset,
    }
    table.notes.extend(note for note, done in steps.items() if done)
    names: list[str | pd.Series] = [bare(one) if bracketed(one) == units else one for one in chosen]
    if station:
        names = [table.text(station)]
        table.refuse(names[0] == "", "no_station", "names no station. Fill in every row.")
    elif given.station_per_file:
        names = [tidy(PurePath(source.name).stem)]
    stamps, kind = stamps.loc[values.index], measure.kind_named(variable)
    rows = pd.concat(stamps.assign(name=names[n], value=values[one]) for n, one in enumerate(chosen))
    statistic = "sum" if how.is_amount else (kind is TEMPERATURE and extreme(variable)) or "mean"
    rows = rows.assign(place=table.place, line=rows.index, statistic=statistic)
    name = spec.variable or (variable if station or given.station_per_file or kind else "")
    return _Part(source.name, rows, how.quantity, name or how.quantity.name, table.notes)


def _series(rows: pd.DataFrame, spec: DatasetSpec, notes: list[str]) -> dict[str, pd.Series]:
    which, names = pd.factorize(rows["name"])
    same = pd.factorize(names.str.casefold(), sort=True)[0][which]
    stations = {own["name"].iloc[0]: own for _, own in rows.groupby(same)}
    if pair := lookalikes(stations):
        both = " and ".join("`{name}` ({place} {line})".format_map(stations[name].iloc[0]) for name in pair)
        raise InputError("ambiguous_station", f"{both} may be one station. Spell them alike, or rename one.")
    first, series = rows["day"].min() - 5, {}  # A clock's offset may move a row into another day.
    span = dates.from_ordinals(np.arange(first, rows["day"].max() + 7), _CALENDAR)
    for name, own in stations.items():
        values = daily.daily(name, own, spec.table or TableSpec(), notes)
        values.index = span[values.index.to_numpy(int) - first]
        series[name] = values[dates.within(values.index.to_numpy(), spec.period)]
    return series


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
