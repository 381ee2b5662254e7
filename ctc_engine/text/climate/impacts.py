"""An impact study's tables by name, its figures' captions, and its numbers as they are read."""

import math
from typing import Any

from ctc_engine.errors import InputError
from ctc_engine.specs.impact import ImpactTables
from ctc_engine.text.cells import NONE, formatted

TABLES = tuple(ImpactTables.model_fields)
_MARKS = "Filled circles and stippling are significant, and any bars are 95% intervals."
FIGURES = {
    "anomaly": f"Each type's mean against that of all days of the same months. {_MARKS}",
    "risk_ratio": f"How many times as likely an event is as on all days of the same months. {_MARKS}",
    "rain_share": "Each type's share of the rain. Its share of the days is a grey stroke, or in the title.",
    "skill": "The share of the anomalies' variance that the types explain, and their Brier skill for events "
    "in years that were left out. Filled circles and stippling mark a significant variance.",
    "change": f"The change between the two periods, and its parts. Only the total is tested. {_MARKS}",
}


def rows(tables: ImpactTables, name: str) -> list[dict[str, Any]]:
    if (found := getattr(tables, name)) is None:
        raise InputError("invalid_request", "This impact has no `change`. Ask for one with `periods`.")
    return list(map(dict, found))


def number(value: float, *, signed: bool = False, digits: int = 2, like: float | None = None) -> str:
    """With the decimals that give it, or `like`, so many significant digits. NaN is a dash."""
    if not math.isfinite(value):
        return NONE
    decimals = digits - 1 - math.floor(math.log10(abs(float(f"{like or value:.{digits}g}")) or 1))
    form = f",.{max(decimals, 0)}f" if decimals < 7 else f".{digits - 1}e"
    return formatted(value, f"{'+' * signed}z{form}")


def estimate(value: float, low: float, high: float, units: str = "", *, signed: bool = False) -> str:
    """With its interval if it has one, and the decimals that the interval's width warrants."""
    width = high - low if math.isfinite(high - low) else None
    shown, *ends = (number(one, signed=signed, like=width) for one in (value, low, high))
    return f"{shown} {units}".rstrip() + ("" if width is None else f" ({' to '.join(ends)})")
