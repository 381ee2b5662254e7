"""Which of a table's lines are its header, its rows, and neither."""

import re
from statistics import mode

from ctc_engine.errors import InputError
from ctc_engine.readers.tables import headings
from ctc_engine.readers.tables.headings import key
from ctc_engine.specs.table import LayoutSpec

DATE = re.compile(
    r"(\d{8}(\.0|(\d\d){0,3})|\d{1,4}(?P<mark>[-/. ])(\d\d?|[a-z]{3,9})(?P=mark)\d{1,4}"
    r"|[a-z]{3,9} \d\d?,? \d{4})"
    r"([T ]+\d\d?:\d\d[\d:.+\-a-z ]*)?",
    re.I,
)
_YEAR_MONTH_DAY = re.compile(r"\|[12]\d{3}\|\d\d?\|\d\d?\||\|\d\d?\|\d\d?\|[12]\d{3}\|")
_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average", re.I)

Rows = dict[int, list[str]]
"""Each line's cells, by its number."""


def fitness(rows: Rows, spec: LayoutSpec) -> tuple[int, int]:
    """How like a table the lines look, when split in this way."""
    return len(_dated(rows)), len(_headers(rows, spec))


def date_place(cells: list[str]) -> int | None:
    """Which cell looks like the start of a date."""
    if found := [place for place, cell in enumerate(cells) if DATE.fullmatch(cell)]:
        return found[0] if len(cells) > 1 else None
    joined = f"|{'|'.join(cell.replace('|', '') for cell in cells)}|"
    return joined.count("|", 0, match.start()) if (match := _YEAR_MONTH_DAY.search(joined)) else None


def _dated(rows: Rows) -> dict[int, int]:
    places = {line: date_place(cells) for line, cells in rows.items() if not cells[0].startswith("#")}
    return {line: place for line, place in places.items() if place is not None}


def _headers(rows: Rows, spec: LayoutSpec) -> list[int]:
    """The lines that name a column of dates, and some other."""
    pattern = re.escape(key(spec.date[0])) if spec.date and not spec.date[0].isdigit() else headings.ANY_DATE
    return [
        line
        for line, cells in rows.items()
        if sum(map(bool, cells)) > 1 and any(re.fullmatch(pattern, key(cell)) for cell in cells)
    ]


def top(rows: Rows, spec: LayoutSpec) -> tuple[int | None, int]:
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
            "No column of dates was found. A table needs a row for each day, with a date such as "
            "1979-01-31. Name the column in `table.date`, and give its form in `table.date_format`.",
        )
    above = _above(rows, body[0])
    if above and len(rows[above]) >= width and sum(map(bool, rows[above][1:])):
        # A first row with a bad date is no header.
        return (None, above) if rows[above][usual or 0][:1].isdigit() else (above, body[0])
    return None, body[0]


def _above(rows: Rows, first: int) -> int | None:
    return max((line for line in rows if line < first and any(rows[line])), default=None)


def asides(rows: Rows, names: list[str]) -> set[int]:
    """Lines among the rows that hold no day's data."""
    return {
        line
        for line, cells in rows.items()
        if not cells[0][:1].isdigit()
        and (cells == names or _SUMMARY.fullmatch(cells[0]) or _is_remark(cells))
        and date_place([*cells, ""]) is None
    }


def _is_remark(cells: list[str]) -> bool:
    return bool(re.fullmatch(r"[-=+` ]+", "".join(cells))) or (cells[0][:1].isalpha() and not any(cells[1:]))
