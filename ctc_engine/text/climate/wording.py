"""Phrases that findings share."""

from collections.abc import Sequence

from ctc_engine.text.display import listed

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


def months(numbers: Sequence[int]) -> str:
    """Such as "December to February", in whatever order they are given."""
    firsts = [month for month in numbers if (month - 2) % 12 + 1 not in numbers]
    if not firsts:
        return "all months"
    if len(firsts) > 1 or len(numbers) == 1:
        return listed([MONTHS[month - 1] for month in sorted(numbers)], 12)
    return f"{MONTHS[firsts[0] - 1]} to {MONTHS[(firsts[0] + len(numbers) - 2) % 12]}"


def signed(value: float, digits: int = 1) -> str:
    return f"{value:+z.{digits}f}".replace("-", "\N{MINUS SIGN}")


def estimate(value: float, low: float | None, high: float | None, unit: str, scale: float = 1) -> str:
    """With its interval, if it has one."""
    digits = 1 if abs(value * scale) >= 1 else 2
    shown = f"{signed(value * scale, digits)} {unit}"
    if low is None or high is None:
        return shown
    return f"{shown} ({signed(low * scale, digits)} to {signed(high * scale, digits)})"
