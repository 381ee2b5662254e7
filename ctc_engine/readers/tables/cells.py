"""Text to a frame of strings."""

import csv
import unicodedata
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Source
from ctc_engine.readers.refusals import blaming, require_within
from ctc_engine.readers.tables import headings, layout
from ctc_engine.readers.tables.layout import Rows
from ctc_engine.readers.tables.table import Table
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.table import LayoutSpec

# Commas come late, as the others may stand between numbers with decimal commas.
_SEPARATORS = "\t;|, "
_SAMPLE = 500
_BYTES_PER_CHARACTER = 50
"""What a table takes in memory while it is read."""


def read_cells(source: Source, spec: LayoutSpec, limits: Limits) -> Table:
    with blaming(source.name):
        lines = _lines(source, spec, limits)
    sample = dict(islice(lines.items(), _SAMPLE))
    splits = {separator: dict(_split(sample, separator, source.name)) for separator in _SEPARATORS}
    separator = max(splits, key=lambda one: layout.fitness(splits[one], spec))
    with blaming(source.name):
        header, first = layout.top(splits[separator], spec)

    below = {line: text for line, text in lines.items() if line >= first and not text.startswith("#")}
    rows = {line: cells for line, cells in _split(below, separator, source.name) if any(cells)}
    names = splits[separator][header] if header else []
    skipped = layout.asides(rows, names)
    rows = {line: cells for line, cells in rows.items() if line not in skipped}
    if names and rows and headings.are_units(units := rows[min(rows)]) and layout.date_place(units) is None:
        names = headings.with_units(names, units)
        del rows[min(rows)]
    if not rows:
        raise InputError("no_data", f"{source.name}: It has no rows with a date, as a table needs.")
    names = spec.columns or _aligned(names, rows)
    titles = [text for line, text in sample.items() if line < (header or first)]
    notes = [f"Skipped {len(titles)} lines of titles"] if titles else []
    if skipped:
        notes.append(f"Skipped a total, a remark or a repeated header, first on line {min(skipped)}")
    return Table(source.name, _frame(rows, names, source.name), separator, titles, notes)


def _lines(source: Source, spec: LayoutSpec, limits: Limits) -> dict[int, str]:
    size = source.path.stat().st_size * _BYTES_PER_CHARACTER
    require_within(limits, "max_field_bytes", size, "Reading the table would take about {} bytes")
    try:
        text = source.path.read_text(spec.encoding)
    except UnicodeError:
        raise InputError(
            "unknown_encoding",
            f"It is not {spec.encoding} text. Save it as CSV UTF-8, or set `table.encoding`: "
            "Windows in the West writes cp1252, and a spreadsheet's Unicode text is utf-16.",
        ) from None
    require_within(limits, "max_steps", text.count("\n"), "The table has {} lines")
    lines = unicodedata.normalize("NFC", text).replace("\ufeff", "").rstrip("\x1a").split("\n")
    return {number: line for number, line in enumerate(lines, 1) if line.strip()}


def _split(lines: dict[int, str], separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    texts = ((" ".join(text.split()) if separator == " " else text) + "\n" for text in lines.values())
    numbers, reader, done = list(lines), csv.reader(texts, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            yield numbers[done], [cell.strip() for cell in cells]
            done = reader.line_num
    except csv.Error:
        raise _unclosed(file, numbers[done]) from None


def _unclosed(file: str, line: int) -> InputError:
    return InputError("unreadable_file", f"{file}, line {line}: A cell runs over rows. Close its quotes.")


def _aligned(names: list[str], rows: Rows) -> list[str]:
    cells = rows[min(rows)]
    if not names:
        return headings.unheaded(cells)
    names = [name.lstrip("# ") for name in names[names[0] == "#" and len(names) > len(cells) :]]
    # R leaves its column of row numbers out of the header.
    if len(cells) == len(names) + 1 and cells[0] == "1" and layout.date_place(cells):
        return ["", *names]
    return names


def _frame(rows: Rows, names: list[str], file: str) -> pd.DataFrame:
    width = max(place for place, name in enumerate(names, 1) if name)
    for line, cells in rows.items():
        if layout.DATE.search("".join(cell.partition("\n")[2] for cell in cells if "\n" in cell)):
            raise _unclosed(file, line)
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                "ragged_table",
                f"{file}, line {line}: It has {len(cells)} cells, beginning `{cells[0][:60]}`, and the table "
                f"has {width} columns. Give each row every column, with a code such as NA for no value. "
                "Decimal commas need quotes or another separator.",
            )
    frame = pd.DataFrame([cells[:width] for cells in rows.values()], index=list(rows), dtype=object)
    kept: dict[str, pd.Series] = {}
    for place, name in enumerate(names[:width]):
        column = frame[place]
        if not name and ((column == "").all() or _counts_rows(column)):
            continue
        name = name or str(place + 1)
        if name.casefold() in map(str.casefold, kept):
            raise InputError(
                "repeated_column", f"{file}: Two columns are called `{name}`. Name them in `table.columns`."
            )
        kept[name] = column
    return pd.DataFrame(kept)


def _counts_rows(column: pd.Series) -> bool:
    return any(column.tolist() == [str(n + start) for n in range(len(column))] for start in (0, 1))
