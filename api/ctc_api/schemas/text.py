"""The forms that parameters take, and how to tell a user of each form."""

from pydantic import TypeAdapter

from ctc_engine.specs.base import Date
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.payloads.forms import ID_PATTERN, PRINTABLE, WORD_PATTERN

START_PATTERN = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}(:00(\.0+)?)?(Z|\+00:00)?$"
KEY_PATTERN = r"^[ -~]{1,255}$"

REMEDIES = {
    ID_PATTERN: "give an id as this server gave it, or an alias",
    WORD_PATTERN: "use up to 64 letters, digits, `_`, `.` and `-`, and start with a letter or digit",
    START_PATTERN: "give a run's start in UTC, such as 2026-01-31T00:00:00Z",
    KEY_PATTERN: "use 1 to 255 printable ASCII characters",
    PRINTABLE: "give some text, without control characters",
    CURSOR_PATTERN: "give `next` from the page before",
    TypeAdapter(Date).json_schema()["pattern"]: "give a date as YYYY-MM-DD, such as 2001-03-15",
}
"""By the pattern that was not matched."""
