"""Which lines of text are a table's header and rows, and whether there is a table of days at all."""

import re
from statistics import mode

from ctc_engine.readers.maps import Source
from ctc_engine.readers.tables import headings
from ctc_engine.readers.tables.headings import key
from ctc_engine.readers.tables.spelling import tidy
from ctc_engine.specs.table import LayoutSpec

DATE = re.compile(
    r"(\d{4}[01]\d[0-3]\d(\d\d){0,3}|\d{1,4}(?P<mark>[-/. ])(\d\d?|[a-z]{3,9})(?P=mark)\d{1,4}"
    r"|[a-z]{3,9} \d\d?,? \d{4})([T ]+\d\d?:\d\d[\d:.+\-a-z ]*)?",
    re.I,
)
_DATED = re.compile(rf"\|({DATE.pattern})\|", re.I)
_IN_COLUMNS = re.compile(r"\|[12]\d{3}\|\d{1,3}\||\|\d\d?\|\d\d?\|[12]\d{3}\|")
_NUMBER = re.compile(r"-?\d[\d.:]*")
_PROSE = re.compile(r"[a-z] [a-z]+ [a-z]")
_OF_A_LIST = rf"{headings.PLACE}|(start|begin|first|since|opened|von)(dat(e|um))?|file(name)?"

Rows = dict[int, list[str]]
"""Each line's cells, by its number."""


def date_place(cells: list[str]) -> int | None:
    """Which cell looks like the start of a date."""
    joined = f"|{'|'.join((tidy(cell) if cell[5:] else cell).replace('|', '') for cell in cells)}|"
    match = _DATED.search(joined) or _IN_COLUMNS.search(re.sub(r"[.,]0+\|", "|", joined))
    return match.string.count("|", 0, match.start()) if match and cells[1:] and joined[1] != "#" else None


def fitness(rows: Rows, spec: LayoutSpec) -> tuple[int, int]:
    """How like a table the lines look, when split in this way."""
    return sum(date_place(cells) is not None for cells in rows.values()), len(_headers(rows, spec))


def _headers(rows: Rows, spec: LayoutSpec) -> list[int]:
    """The lines that name a column of dates, and some other."""
    pattern = re.escape(key(spec.date[0])) if spec.date and not spec.date[0].isdigit() else headings.ANY_DAY
    return [line for line, cells in rows.items() if sum(map(bool, cells)) > 1 and _names(cells, pattern)]


def top(rows: Rows, spec: LayoutSpec) -> tuple[int | None, int | None]:
    """The header's line and the line where the rows begin, if there are such."""
    places = {line: place for line, cells in rows.items() if (place := date_place(cells)) is not None}
    usual = mode(places.values()) if places else 0
    body = [line for line, place in places.items() if place == usual]
    # A title may hold a date or the word, so the header is the fullest line above the middle of the rows.
    middle = body[len(body) // 2] if body else max(rows, default=0)
    above = max((line for line in rows if body and line < body[0] and any(rows[line])), default=None)
    if named := [line for line in _headers(rows, spec) if line <= middle and line not in body]:
        header = max(named, key=lambda line: sum(map(bool, rows[line])))
        if not body or header == above or len(rows[header]) >= len(rows[middle]) - 1:
            return header, header + 1
    if above and len(rows[above]) >= len(rows[middle]) and any(rows[above][1:]):
        # A first row with a bad date is no header.
        return (None, above) if rows[above][usual][:1].isdigit() else (above, body[0])
    return None, min(body, default=None)


def has_days(source: Source, spec: LayoutSpec) -> bool:
    """Whether this is a table of days, however damaged, and not notes, a list of stations or an index."""
    if source.frame is not None:
        return True
    # Digits and separators are ASCII in every encoding, so a table in the wrong one is still known.
    text = source.head(2**16).translate(None, b'\0"').decode("ascii", "ignore")
    lines = [line for line in text.splitlines() if line.strip()]
    separated = {n: cells for n, line in enumerate(lines) if len(cells := re.split("[\t;|,]", line)) > 1}
    rows = {n: list(map(tidy, separated.get(n) or line.split())) for n, line in enumerate(lines)}
    days = [n for n in rows if _is_a_day(rows[n]) and (n in separated or not _PROSE.search(lines[n]))]
    for n in _headers(rows, spec):
        is_filled = n in (0, len(lines) - 1) or any(map(_NUMBER.fullmatch, rows[n + 1]))
        if {n + 1, n + 2} & set(days) or (n in separated and is_filled and not _PROSE.search(lines[n])):
            return True
    is_list = days and date_place(rows[days[0]]) != 0 and _names(rows.get(days[0] - 1, []), _OF_A_LIST)
    return not is_list and len(days) >= min(len(lines) / 2, 10)


def _is_a_day(cells: list[str]) -> bool:
    """Numbers alone, or beside one date. An index gives two: a first day and a last."""
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell) or DATE.fullmatch(cell)]
    is_dated = date_place(cells) is not None or numbers == cells
    return is_dated and len(numbers) > 1 and len([*filter(DATE.fullmatch, cells)]) < 2


def _names(cells: list[str], pattern: str) -> bool:
    return any(re.fullmatch(pattern, key(cell)) for cell in cells if not _NUMBER.fullmatch(cell))
