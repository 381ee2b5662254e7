"""Phrases that findings share."""

from collections.abc import Sequence

from ctc_engine.text.cells import formatted
from ctc_engine.text.display import listed
from ctc_engine.text.months import MONTH_NAMES, in_a_row


def months(numbers: Sequence[int]) -> str:
    """Such as "December to February", in whatever order they are given."""
    if len(set(numbers)) in (0, 12):
        return "all months"
    if run := in_a_row(numbers):
        return f"{MONTH_NAMES[run[0] - 1]} to {MONTH_NAMES[run[-1] - 1]}"
    return listed([MONTH_NAMES[month - 1] for month in sorted(numbers)], 12)


def signed(value: float, digits: int = 1) -> str:
    return formatted(value, f"+z.{digits}f")


def estimate(value: float, low: float | None, high: float | None, unit: str, scale: float = 1) -> str:
    """With its interval, if it has one."""
    digits = 1 if abs(value * scale) >= 1 else 2
    shown = f"{signed(value * scale, digits)} {unit}"
    if low is None or high is None:
        return shown
    return f"{shown} ({signed(low * scale, digits)} to {signed(high * scale, digits)})"
