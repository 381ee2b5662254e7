"""Tables for people, and numbers as their cells."""

import math
from collections.abc import Sequence
from typing import NamedTuple

NONE = "\N{EN DASH}"


class Table(NamedTuple):
    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[object]]
    words: int = 1
    """How many columns hold words. The rest hold numbers."""


def formatted(value: float | None, form: str) -> str:
    return NONE if value is None or math.isnan(value) else format(value, form).replace("-", "\N{MINUS SIGN}")


def percent(share: float | None) -> str:
    return formatted(share and 100 * share, ".1f")


def with_interval(value: float | None, low: float | None, high: float | None, scale: float = 1) -> str:
    shown = [
        formatted(None if one is None else scale * one, "+z.2f" if scale == 1 else "+z.1f")
        for one in (value, low, high)
    ]
    return shown[0] if low is None else "{} ({} to {})".format(*shown)


def marked(cell: str, significant: bool) -> str:
    """The mark leads, so that figures stay in line at the right."""
    return "* " * significant + cell


def probability(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else formatted(p, ".3f")
