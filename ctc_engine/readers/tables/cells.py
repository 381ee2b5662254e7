"""Text or a pandas object, as cells under headings."""

import csv
import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

import cftime
import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.refusals import blaming, require_within
from ctc_engine.readers.tables import headings, layout, providers
from ctc_engine.readers.tables.spelling import tidy
from ctc_engine.readers.tables.table import Table
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.table import LayoutSpec

DATE_OBJECTS = (date, pd.Period, cftime.datetime)
# Commas come late, as the others may stand between numbers with decimal commas.
_SEPARATORS = "\t;|, "
_BYTES_PER_CHARACTER = 50
"""What a table takes in memory while it is read."""
_ASIDE = re.compile(r"((grand )?totals?|sum|mean|average)\|.*|[-=+` |]+|[^\W\d][^|]*\|*", re.I | re.S)
"""A total, a rule or a remark, with `|` between its cells."""
_FIGURE = re.compile(r"(?!0\.0*1 ?[^\d\s])[-+]?\d")
"""A row without one, under the header, holds units. `0.1 mm` is no number."""


def read_cells(source: Source, spec: LayoutSpec, limits: Limits, *, bare: bool = False) -> Table:
    """A `bare` table may hold nothing but its dates."""
    with blaming(source.name):
        if source.frame is None:
            return _from_text(source, spec, limits, bare)
        require_within(limits, "max_steps", len(source.frame), "The table has {} rows")
        return Table(source.name, _from_pandas(source.frame, spec))


def _from_pandas(frame: pd.DataFrame, spec: LayoutSpec) -> pd.DataFrame:
    columns = []
    for level, name in enumerate(frame.index.names if len(frame) else []):
        index = frame.index.get_level_values(level)
        if name is None and (isinstance(index[0], DATE_OBJECTS) or layout.DATE.fullmatch(tidy(index[0]))):
            name = "date"
        elif name is None and (frame.index.nlevels > 1 or index.dtype.kind not in "iu"):
            raise InputError("ambiguous_column", "Its index holds no dates and has no name. Name or drop it.")
        if name is not None and not index.equals(pd.Index(frame.get(name, []))):
            columns.append(pd.Series(index, name=name))
    columns += [column.reset_index(drop=True) for _, column in frame.items()]
    names = [one.name if isinstance(one.name, str) else f"series {one.name}" for one in columns]
    if len(names := spec.columns or names) != len(columns):
        raise InputError("ragged_table", f"Give `table.columns` {len(columns)} names, the index's first.")
    return _headed(names, columns)


def _from_text(source: Source, spec: LayoutSpec, limits: Limits, bare: bool) -> Table:
    size = source.path.stat().st_size * _BYTES_PER_CHARACTER
    require_within(limits, "max_field_bytes", size, "Reading the table would take about {} bytes")
    try:
        text = source.path.read_text(spec.encoding).replace("\ufeff", "").rstrip("\x1a")
    except UnicodeError:
        raise InputError(
            "unknown_encoding",
            f"It is not {spec.encoding} text. Save it as CSV UTF-8, or set `table.encoding`: "
            "Windows in the West writes cp1252, and a spreadsheet's Unicode text is utf-16.",
        ) from None
    require_within(limits, "max_steps", text.count("\n"), "The table has {} lines")
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if bare and not any(one in line.strip() for line in lines.values() for one in "\t;|,"):
        lines = {number: f"{line.strip()}\tlisted" for number, line in lines.items()}
    sample = dict(islice(lines.items(), 500))
    splits = {one: dict(_split(sample, one)) for one in _SEPARATORS if one in "".join(sample.values()) + " "}
    separator = max(splits, key=lambda one: layout.fitness(splits[one], spec))
    header, first = layout.top(splits[separator], spec)
    if first is None:
        detail = "No column of dates was found. Name it in `table.date`, and its form in `table.date_format`."
        raise InputError("no_dates", detail)
    names = splits[separator][header] if header else []
    below = {line: text for line, text in lines.items() if line >= first and not text.startswith("#")}
    rows = {line: cells for line, cells in _split(below, separator) if any(cells)}
    asides = [line for line, cells in rows.items() if not cells[0][:1].isdigit() and _is_aside(cells, names)]
    for line in asides:
        del rows[line]
    titles = [text for line, text in sample.items() if line < (header or first)]
    notes = [f"Skipped {len(titles)} lines of titles"] if titles else []
    notes += [f"Skipped a total, a remark or a repeated header, first on line {line}" for line in asides[:1]]
    return Table(source.name, _framed(names, rows, spec), separator, "\n".join(titles), notes)


def _split(lines: dict[int, str], separator: str) -> Iterator[tuple[int, list[str]]]:
    texts = ((" ".join(text.split()) if separator == " " else text) + "\n" for text in lines.values())
    numbers, reader, done = list(lines), csv.reader(texts, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            yield numbers[done], [cell.strip() for cell in cells]
            done = reader.line_num
    except csv.Error:
        raise _unclosed(numbers[done]) from None


def _unclosed(line: int) -> InputError:
    return InputError("unreadable_file", f"A cell on line {line} runs over rows. Close its quotes.")


def _is_aside(cells: list[str], names: list[str]) -> bool:
    is_odd = cells == names or _ASIDE.fullmatch("|".join(cells))
    return bool(is_odd) and layout.date_place([*cells, ""]) is None


def _framed(names: list[str], rows: layout.Rows, spec: LayoutSpec) -> pd.DataFrame:
    under = next(iter(rows.values()), [])
    if names and under and not any(map(_FIGURE.match, under)) and layout.date_place(under) is None:
        for place, unit in enumerate(unit.strip("()[]") for unit in rows.pop(min(rows))[: len(names)]):
            names[place] += "" if unit in ("", headings.bracketed(names[place])) else f" ({unit})"
    first = next(iter(rows.values()), names)
    if not names:
        is_ghcn = providers.GHCN_ROW.fullmatch(",".join(first))
        names = providers.GHCN_COLUMNS if is_ghcn else [str(place + 1) for place in range(len(first))]
    names = [name.lstrip("# ") for name in names[names[0] == "#" and len(names) > len(first) :]]
    if len(first) == len(names) + 1 and first[0] == "1" and layout.date_place(first):
        names = ["", *names]  # R leaves its column of row numbers out of the header.
    names = spec.columns or names
    width = max((place for place, name in enumerate(names, 1) if name), default=0)
    for line, cells in rows.items():
        if any(layout.DATE.search(cell.partition("\n")[2]) for cell in cells if "\n" in cell):
            raise _unclosed(line)
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                "ragged_table",
                f"On line {line}, it has {len(cells)} cells, beginning `{cells[0][:60]}`, and the table "
                f"has {width} columns. Give each row every column, with a code such as NA for no value. "
                "Decimal commas need quotes or another separator.",
            )
    frame = pd.DataFrame([cells[:width] for cells in rows.values()], index=list(rows), dtype=object)
    kept = [place for place in frame if names[place] or not _is_filler(frame[place].tolist())]
    return _headed([names[place] or str(place + 1) for place in kept], [frame[place] for place in kept])


def _is_filler(cells: list[str]) -> bool:
    return not any(cells) or any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _headed(names: list[str], columns: list[pd.Series]) -> pd.DataFrame:
    if not columns or columns[0].empty:
        raise InputError("no_data", "It has no rows with a date, as a table needs.")
    tidied = pd.Index(map(tidy, names))
    for name in tidied[tidied.str.casefold().duplicated()]:
        raise InputError("repeated_column", f"Two columns are called `{name}`. Name them in `table.columns`.")
    return pd.DataFrame(dict(zip(tidied, columns, strict=True)))
