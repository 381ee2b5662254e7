"""The forms that parameters take, and how to tell a user of each form."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from ctc_engine.specs.base import PRINTABLE, Date, describe
from ctc_store.db.paging import CURSOR_PATTERN
from ctc_store.payloads.forms import ID_PATTERN, WORD_PATTERN

_DATE, _TIME = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])", "T[0-9]{2}:[0-9]{2}"
_ZONE = r"(:00(\.0+)?)?(Z|\+00:00)?"
START_PATTERN = f"^{_DATE}{_TIME}{_ZONE}$"
BOUND_PATTERN = f"^{_DATE}({_TIME}{_ZONE})?$"
RUN_CURSOR_PATTERN = f"^{_DATE}{_TIME}_{WORD_PATTERN[1:]}"
SINCE_PATTERN = r"^(now|[0-9]{1,10}\.[0-9]{1,10}\.[0-9a-f]{1,16})$"
KEY_PATTERN = r"^[ -~]{1,255}$"

_REMEDIES = {
    ID_PATTERN: "give an id as this server gave it, or an alias",
    WORD_PATTERN: "use up to 64 letters, digits, `_`, `.` and `-`, and start with a letter or digit",
    START_PATTERN: "give a run's start in UTC, such as 2026-01-31T00:00:00Z",
    BOUND_PATTERN: "give a date, or a time in UTC such as 2026-01-31T00:00:00Z",
    RUN_CURSOR_PATTERN: "give `next` from the page before",
    SINCE_PATTERN: "give `next` from the page before, an item's `cursor`, or `now`",
    KEY_PATTERN: "use 1 to 255 printable ASCII characters",
    PRINTABLE: "give some text, without control characters",
    CURSOR_PATTERN: "give `next` from the page before",
    TypeAdapter(Date).json_schema()["pattern"]: "give a date as YYYY-MM-DD, such as 2001-03-15",
}
"""By the pattern that was not matched."""


def described(where: Sequence[object], fault: Mapping[str, Any]) -> str:
    remedy = _REMEDIES.get(fault.get("ctx", {}).get("pattern"))
    return describe(where, {**fault, "msg": remedy} if remedy else fault)
