"""The forms of ids, names and globs, and how to tell a user of them."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from ctc_engine.specs.base import Date
from ctc_store.paging import CURSOR_PATTERN

ID_PATTERN = r"^[A-Za-z0-9_.-]{1,128}$"
WORD_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
START_PATTERN = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}(:00)?Z?$"
KEY_PATTERN = r"^[ -~]{1,255}$"
PRINTABLE = r"^[^\x00-\x1f\x7f\ufffe\uffff]+$"  # The last two cannot be written in SVG.
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Name = Annotated[str, Field(max_length=255, pattern=PRINTABLE)]
Glob = Annotated[str, Field(max_length=1024, pattern=PRINTABLE)]

REMEDIES = {
    ID_PATTERN: "give an id as this server gave it, or an alias",
    WORD_PATTERN: "use up to 64 letters, digits, `_`, `.` and `-`, and start with a letter or digit",
    START_PATTERN: "give a run's start in UTC, such as 2026-01-31T00:00",
    KEY_PATTERN: "use 1 to 255 printable ASCII characters",
    PRINTABLE: "give some text, without control characters",
    CURSOR_PATTERN: "give `next` from the page before",
    TypeAdapter(Date).json_schema()["pattern"]: "give a date as YYYY-MM-DD, such as 2001-03-15",
}
"""By the pattern that was not matched."""
