"""Text to a frame of strings: the separator, the header, and which lines are rows."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mode

import pandas as pd

from ctc_engine.errors import InputError
from ctc_engine.readers import limits as limit
from ctc_engine.readers.maps import Source
from ctc_engine.readers.tables import headings
from ctc_engine.readers.tables.headings import key
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.table import LayoutSpec

# Commas come late, as the others may stand between numbers with decimal commas.
_SEPARATORS = "\t;|, "
_SAMPLE = 500
_BYTES_PER_CHARACTER = 50
"""What a table takes in memory while it is read."""
_DATE = re.compile(
    r"(\d{8}(\.0|(\d\d){0,3})|\d{1,4}(?P<mark>[-/. ])(\d\d?|[a-z]{3,9})(?P=mark)\d{1,4}"
    r"|[a-z]{3,9} \d\d?,? \d{4})"
    r"([T ]+\d\d?:\d\d[\d:.+\-a-z ]*)?",
    re.I,
)
_YEAR_MONTH_DAY = re.compile(r"\|[12]\d{3}\|\d\d?\|\d\d?\||\|\d\d?\|\d\d?\|[12]\d{3}\|")
_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average", re.I)

Rows = dict[int, list[str]]


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    cells: pd.DataFrame
    """Stripped strings under the file's own headings, indexed by line number. Nothing is taken as missing."""
    separator: str
    titles: list[str]
    """The lines above the rows."""
    notes: list[str]

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.cells if re.fullmatch(pattern, key(name))]

    def column(self, name: str, field: str) -> str:
        """The heading that a field of the spec means."""
        exact = [heading for heading in self.cells if heading.casefold() == name.strip().casefold()]
        found = exact or self.named(re.escape(key(name)))
        if len(found) != 1:
            raise self.error(
                "unknown_column", f"`{field}` names `{name}`, but the columns are {listing(self.cells)}."
            )
        return found[0]

    def error(self, code: str, detail: str) -> InputError:
        return InputError(code, f"{self.file}: {detail}")

    def fault(self, code: str, line: int, column: str, detail: str) -> InputError:
        """`detail` goes on from the cell's text."""
        text = self.cells.at[line, column][:60]
        return InputError(code, f"{self.file}, line {line}: `{text}` in column `{column}` {detail}")


def listing(names: pd.DataFrame | list[str]) -> str:
    shown = [f"`{name[:60]}`" for name in names]
    return ", ".join(shown[:12]) + (f" and {len(shown) - 12:,} more" if len(shown) > 12 else "")


def is_table(source: Source) -> bool:
    """Whether the file is text, other than a web page or a server's message."""
    if not source.path.is_file():
        return False
    with source.path.open("rb") as stream:
        head = stream.read(4096).removeprefix(codecs.BOM_UTF8).strip()
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return bool(head) and not re.search(rb"\A[<{]|[\x00-\x08]", head)


def read_cells(source: Source, spec: LayoutSpec, limits: Limits) -> Table:
    lines = _lines(source, spec, limits)
    sample = dict(islice(lines.items(), _SAMPLE))
    splits = {separator: dict(_split(sample, separator, source.name)) for separator in _SEPARATORS}
    separator = max(splits, key=lambda one: (len(_dated(splits[one])), len(_headers(splits[one], spec))))
    header, first = _top(splits[separator], spec, source.name)

    below = {line: text for line, text in lines.items() if line >= first and not text.startswith("#")}
    rows = {line: cells for line, cells in _split(below, separator, source.name) if any(cells)}
    names = splits[separator][header] if header else []
    skipped = _asides(rows, names)
    rows = {line: cells for line, cells in rows.items() if line not in skipped}
    if names and rows and headings.are_units(units := rows[min(rows)]) and _date_place(units) is None:
        names = headings.with_units(names, units)
        del rows[min(rows)]
    if not rows:
        raise InputError("no_data", f"{source.name}: It has no rows with a date, as a table needs.")
    names = spec.columns or _aligned(names, rows)
    titles = [text for line, text in sample.items() if line < (header or first)]
    notes = [f"Skipped {len(titles)} lines of titles"] if titles else []
    notes += (
        [f"Skipped a total, a remark or a repeated header, first on line {min(skipped)}"] if skipped else []
    )
    return Table(source.name, _frame(rows, names, source.name), separator, titles, notes)


def _lines(source: Source, spec: LayoutSpec, limits: Limits) -> dict[int, str]:
    size = source.path.stat().st_size * _BYTES_PER_CHARACTER
    limit.require(limits, "max_field_bytes", size, "Reading the table would take about {} bytes")
    try:
        text = source.path.read_text(spec.encoding)
    except UnicodeError:
        raise InputError(
            "unknown_encoding",
            f"{source.name}: It is not {spec.encoding} text. Save it as CSV UTF-8, or set `table.encoding`: "
            "Windows in the West writes cp1252, and a spreadsheet's Unicode text is utf-16.",
        ) from None
    limit.require(limits, "max_steps", text.count("\n"), "The table has {} lines")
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
    return InputError(
        "unreadable_file", f"{file}, line {line}: A cell runs over other rows. Close its quotes."
    )


def _date_place(cells: list[str]) -> int | None:
    """Which cell looks like the start of a date."""
    if found := [place for place, cell in enumerate(cells) if _DATE.fullmatch(cell)]:
        return found[0] if len(cells) > 1 else None
    joined = f"|{'|'.join(cell.replace('|', '') for cell in cells)}|"
    return joined.count("|", 0, match.start()) if (match := _YEAR_MONTH_DAY.search(joined)) else None


def _dated(rows: Rows) -> dict[int, int]:
    places = {line: _date_place(cells) for line, cells in rows.items() if not cells[0].startswith("#")}
    return {line: place for line, place in places.items() if place is not None}


def _headers(rows: Rows, spec: LayoutSpec) -> list[int]:
    """The lines that name a column of dates, and some other."""
    pattern = re.escape(key(spec.date[0])) if spec.date and not spec.date[0].isdigit() else headings.ANY_DATE
    return [
        line
        for line, cells in rows.items()
        if sum(map(bool, cells)) > 1 and any(re.fullmatch(pattern, key(cell)) for cell in cells)
    ]


def _top(rows: Rows, spec: LayoutSpec, file: str) -> tuple[int | None, int]:
    """The header's line, if there is one, and the line where the rows begin."""
    dated = _dated(rows)
    usual = mode(dated.values()) if dated else None
    body = [line for line, place in dated.items() if place == usual]
    # A title may hold a date or the word, so the header is the fullest line above the middle of the rows.
    middle = body[len(body) // 2] if body else max(rows, default=0)
    width = len(rows[middle]) if body else 2
    named = [line for line in _headers(rows, spec) if line <= middle and line not in body]
    if named:
        header = max(named, key=lambda line: sum(map(bool, rows[line])))
        if len(rows[header]) >= width - 1 or not body or header == _above(rows, body[0]):
            return header, header + 1
    if not body:
        raise InputError(
            "no_dates",
            f"{file}: No column of dates was found. A table needs a row for each day, with a date such as "
            "1979-01-31. Name the column in `table.date`, and give its form in `table.date_format`.",
        )
    above = _above(rows, body[0])
    if above and len(rows[above]) >= width and sum(map(bool, rows[above][1:])):
        # A first row with a bad date is no header.
        return (None, above) if rows[above][usual or 0][:1].isdigit() else (above, body[0])
    return None, body[0]


def _above(rows: Rows, first: int) -> int | None:
    return max((line for line in rows if line < first and any(rows[line])), default=None)


def _asides(rows: Rows, names: list[str]) -> set[int]:
    """Lines among the rows that hold no day's data."""
    return {
        line
        for line, cells in rows.items()
        if not cells[0][:1].isdigit()
        and (cells == names or _SUMMARY.fullmatch(cells[0]) or _is_remark(cells))
        and _date_place([*cells, ""]) is None
    }


def _is_remark(cells: list[str]) -> bool:
    return bool(re.fullmatch(r"[-=+` ]+", "".join(cells))) or (cells[0][:1].isalpha() and not any(cells[1:]))


def _aligned(names: list[str], rows: Rows) -> list[str]:
    cells = rows[min(rows)]
    if not names:
        return headings.unheaded(cells)
    names = [name.lstrip("# ") for name in names[names[0] == "#" and len(names) > len(cells) :]]
    # R leaves its column of row numbers out of the header.
    if len(cells) == len(names) + 1 and cells[0] == "1" and _date_place(cells):
        return ["", *names]
    return names


def _frame(rows: Rows, names: list[str], file: str) -> pd.DataFrame:
    width = max(place for place, name in enumerate(names, 1) if name)
    for line, cells in rows.items():
        if _DATE.search("".join(cell.partition("\n")[2] for cell in cells if "\n" in cell)):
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
