"""A run's shares as rows of numbers, so that years of runs are read without their members.

It loads no NumPy, as the store packs each run that arrives. It keeps the bytes: change their layout only
with a migration that drops them.
"""

from collections.abc import Iterator, Mapping
from math import nan
from struct import Struct
from typing import NamedTuple, Self

from ctc_engine.specs.forecast import ForecastDay, ForecastRun

FACTS = "date", "lead", "members", "type", "spread", "overlap"
"""What a row begins with. The shares follow: the members', the climate's, and the calibrated ones.

With the members' shares f and the climate's c, `spread` is |f - c|² and `overlap` is (f - c)·c.
"""


class PackedRun(NamedTuple):
    start: str
    rows: bytes
    outcomes: Mapping[int, int] | None = None
    """If another classification typed it, that one's type by YYYYMMDD, which analysed days then count as."""
    typed_by: str | None = None
    """That one's id."""

    @classmethod
    def of(cls, run: ForecastRun) -> Self:
        pack = layout(len(run.days[0].probabilities)).pack
        return cls(run.start, b"".join(pack(*_row(day)) for day in run.days))


def layout(k: int) -> Struct:
    return Struct(f"<{len(FACTS) + 3 * k}d")


def date_number(text: str) -> int:
    """YYYYMMDD, of a date or of a run's start."""
    return int(text[:10].replace("-", ""))


def start_number(start: str) -> int:
    """YYYYMMDDHHMM."""
    return date_number(start) * 10_000 + int(start[11:13] + start[14:16])


def _row(day: ForecastDay) -> Iterator[float]:
    names = [str(number) for number in range(1, len(day.probabilities) + 1)]

    def listed(shares: Mapping[str, float] | None) -> list[float]:
        return [shares[name] for name in names] if shares else [nan] * len(names)

    raw, usual = listed(day.probabilities), listed(day.climatology)
    yield from (date_number(day.date), day.lead_days, day.members, day.type)
    yield sum((f - c) ** 2 for f, c in zip(raw, usual, strict=True))
    yield sum((f - c) * c for f, c in zip(raw, usual, strict=True))
    yield from (*raw, *usual, *listed(day.calibrated))
