"""An impact study's tables by name, its figures' captions, and its numbers as they are read."""

import math
from typing import Any

from ctc_engine.errors import InputError
from ctc_engine.specs.impact import ImpactTables

TABLES = tuple(ImpactTables.model_fields)
FIGURES = {
    "anomaly": "Each type's mean anomaly. Filled marks and dots are significant, and bars are 95% intervals.",
    "risk_ratio": "How many times as likely an event is with each type as on all days of the same months. "
    "Bars are 95% intervals; filled marks and dots are those that leave out 1.",
    "rain_share": "Each type's share of all the rain. Bars are 95% intervals, and grey strokes or "
    "the titles give its share of the days.",
    "skill": "The share of the anomalies' variance that the types explain (filled marks and dots are "
    "significant), and their Brier skill for events in years that were left out.",
    "change": "The change between the two periods, and its parts. Bars are 95% intervals. "
    "Filled marks and dots are totals that are significant.",
}


def rows(tables: ImpactTables, name: str) -> list[dict[str, Any]]:
    if (found := getattr(tables, name)) is None:
        raise InputError("invalid_request", "This impact has no `change`. Ask for one with `periods`.")
    return list(map(dict, found))


def number(value: float, *, signed: bool = False, digits: int = 2, like: float | None = None) -> str:
    """With the decimals that give it, or `like`, so many significant digits. NaN is a dash."""
    if not math.isfinite(value):
        return "\N{EN DASH}"
    decimals = digits - 1 - math.floor(math.log10(abs(float(f"{like or value:.{digits}g}")) or 1))
    form = f",.{max(decimals, 0)}f" if decimals < 7 else f".{digits - 1}e"
    return f"{value:{'+' * signed}z{form}}".replace("-", "\N{MINUS SIGN}")


def estimate(value: float, low: float, high: float, units: str = "", *, signed: bool = False) -> str:
    """With its interval if it has one, and the decimals that the interval's width warrants."""
    width = high - low if math.isfinite(high - low) else None
    shown, *ends = (number(one, signed=signed, like=width) for one in (value, low, high))
    return f"{shown} {units}".rstrip() + ("" if width is None else f" ({' to '.join(ends)})")
