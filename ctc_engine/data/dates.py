"""Dates in any CF calendar, held as YYYYMMDD integers: they sort, and they join across datasets."""

from functools import lru_cache

import cftime
import numpy as np

from ctc_engine.specs.base import Period

EPOCH = "days since 2000-01-01"
GREGORIAN_REFORM = 1582_10_15
"""In the standard calendar, it follows 4 October."""
_LEFT_OUT = 10


def parse(text: str) -> int:
    return int(text.replace("-", ""))


def iso(date: int) -> str:
    return f"{date // 10_000:04d}-{date // 100 % 100:02d}-{date % 100:02d}"


def span(dates: np.ndarray) -> str:
    return f"{iso(dates[0])} to {iso(dates[-1])}"


def years(dates: np.ndarray) -> np.ndarray:
    return dates // 10_000


def months(dates: np.ndarray) -> np.ndarray:
    return dates // 100 % 100


def seasons(dates: np.ndarray) -> np.ndarray:
    """0 for December to February, up to 3 for September to November."""
    return months(dates) % 12 // 3


def season_years(dates: np.ndarray) -> np.ndarray:
    """Years that keep a winter whole: December counts with the next."""
    return years(dates) + (months(dates) == 12)


def within(dates: np.ndarray, period: Period | None) -> np.ndarray:
    """Which dates lie in the period. Its ends need not exist in the calendar."""
    period = period or Period()
    return (dates >= parse(period.start or "0000-01-01")) & (dates <= parse(period.end or "9999-12-31"))


def same_calendar(first: str, second: str) -> bool:
    return first == second or {first, second} == {"standard", "proleptic_gregorian"}


def common(first: np.ndarray, calendar: str, second: np.ndarray, its: str) -> tuple[np.ndarray, np.ndarray]:
    """Where each holds the days that both hold. The same date in two kinds of year is not the same day."""
    if not same_calendar(calendar, its):
        second = second[:0]
    return np.intersect1d(first, second, assume_unique=True, return_indices=True)[1:]


def ordinals(dates: np.ndarray, calendar: str) -> np.ndarray:
    """Day numbers, so that consecutive days differ by one."""
    if not len(dates):
        return np.empty(0, np.int64)
    # Dates mostly come in order, so a month is looked up once for each run of its days.
    month = dates // 100
    starts = np.concatenate([[True], month[1:] != month[:-1]])
    firsts = np.array([_first_day(one, calendar) for one in month[starts].tolist()], np.int64)
    return firsts[starts.cumsum() - 1] + dates % 100 - 1 - _left_out(dates, calendar, since=GREGORIAN_REFORM)


@lru_cache(2**14)
def _first_day(month: int, calendar: str) -> int:
    """Of YYYYMM, in days since `EPOCH`."""
    epoch = cftime.datetime(2000, 1, 1, calendar=calendar)
    first = cftime.datetime(*divmod(month, 100), 1, calendar=calendar, has_year_zero=epoch.has_year_zero)
    return first.toordinal() - epoch.toordinal()


def from_ordinals(numbers: np.ndarray, calendar: str) -> np.ndarray:
    if not len(numbers):
        return np.empty(0, np.int32)
    # cftime makes an object of each date, so it is asked only where the months begin.
    first, last = cftime.num2date([np.min(numbers), np.max(numbers)], EPOCH, calendar)
    count = np.arange(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    firsts = count // 12 * 10_000 + (count % 12 + 1) * 100 + 1
    starts = ordinals(firsts, calendar)
    month = np.searchsorted(starts, numbers, side="right") - 1
    counted = firsts[month] + numbers - starts[month]
    return (counted + _left_out(counted, calendar, since=GREGORIAN_REFORM - _LEFT_OUT)).astype(np.int32)


def _left_out(dates: np.ndarray, calendar: str, since: int) -> np.ndarray | int:
    """The days that the reform took out of each date's month, before it."""
    return _LEFT_OUT * ((dates >= since) & (dates < 1582_11_01)) if calendar == "standard" else 0


def shifted(dates: np.ndarray, calendar: str, days: int) -> np.ndarray:
    return from_ordinals(ordinals(dates, calendar) + days, calendar) if days and len(dates) else dates


def year_fraction(dates: np.ndarray, calendar: str) -> np.ndarray:
    """How far through its year the middle of each day lies, from 0 to 1."""
    new_year = years(dates) * 10_000 + 101
    first = ordinals(new_year, calendar)
    return (ordinals(dates, calendar) - first + 0.5) / (ordinals(new_year + 10_000, calendar) - first)
