"""Python's values as the text of a request."""

import json
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any

When = str | date
"""Text as the server takes it, or a date or time of Python, pandas, NumPy or cftime."""


def body(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, default=_plain).encode()


def day(when: When | None) -> str | None:
    return when if when is None or isinstance(when, str) else str(when)[:10]


def period(start: When | None, end: When | None) -> dict[str, str | None]:
    return {"start": day(start), "end": day(end)}


def run_start(when: When) -> str:
    """A time without a zone is in UTC already."""
    if isinstance(when, datetime) and when.tzinfo:
        when = when.astimezone(UTC)
    return when if isinstance(when, str) else str(when)[:16].replace(" ", "T")


def instant(when: str | datetime | None) -> str | None:
    return when.isoformat() if isinstance(when, datetime) else when


def listed(value: Any) -> Any:
    """A query gives a list with commas, and a date as its day."""
    if hasattr(value, "strftime") and not getattr(value, "tzinfo", None):
        return day(value)
    return ",".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_unset=True)
    if hasattr(value, "strftime"):  # A spec's dates are whole days.
        return day(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"A request cannot hold a {type(value).__name__}.")
