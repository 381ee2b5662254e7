"""The record's time steps: every file's maps on one axis, with repeats brought together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import DAY
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.resample import accumulation, cadence, totals
from ctc_engine.readers.scan.parts import Part
from ctc_engine.specs.dataset import Accumulation

_TICK = 300
"""Seconds to which times are rounded: stamps drift, and float32 keeps no more."""
_STAMPS_OF_MEANS = 1, 2, 14, 15, 16, 17
"""Besides its last, the days of a month on which a month, a season or a year starts or has its middle."""


@dataclass(frozen=True, eq=False)
class Steps:
    start: np.ndarray
    end: np.ndarray
    """The time that each step covers, in order. An instant starts where it ends."""
    is_amount: np.ndarray
    first_map: np.ndarray
    """Step i has the maps `first_map[i]` to `first_map[i + 1]`, the most trusted first."""
    part: np.ndarray
    position: np.ndarray
    provisional: np.ndarray
    """For each map: its part, its position in that part's stack, and whether it is preliminary."""


def join(parts: Sequence[Part], declared: Accumulation | None, files: str) -> Steps:
    """The parts come in order of trust. `files` names them all."""
    owner, position, exact, provisional, is_amount = _counted(parts)
    start, end = ((exact + _TICK // 2) // _TICK * _TICK).T
    # A record stamped 23:59 throughout means the day that is closing, not a midnight that came early.
    if (start == end).all() and (exact[end % DAY == 0] % DAY > DAY // 2).all() and cadence.is_daily(end):
        start = end = np.where(end % DAY == 0, end - _TICK, end)
    with blaming(files):
        _require_days(start, end, parts[0])
    start, end = accumulation.cover(parts, owner, start, end, declared)

    key = (start + end) // 2
    if _overlap_by_day(np.split(key, np.flatnonzero(np.diff(owner)) + 1), key):
        key = key // DAY
    elif is_amount.any():
        key = end
    order = np.lexsort((provisional, key))
    first_map = np.unique(key[order], return_index=True)[1]
    lead = order[first_map]
    return Steps(
        start[lead],
        end[lead],
        is_amount[lead],
        np.append(first_map, len(order)),
        owner[order],
        position[order],
        provisional[order],
    )


def _counted(parts: Sequence[Part]) -> list[np.ndarray]:
    """For each map that counts: its part, position and cover; whether it is preliminary; an amount."""
    sizes = [len(part.stack.times) for part in parts]
    owner, position = np.repeat(np.arange(len(parts)), sizes), np.concatenate(list(map(np.arange, sizes)))
    cover = np.concatenate([_cover(part) for part in parts])
    provisional = np.concatenate([part.stack.provisional for part in parts])
    is_amount = np.repeat([part.conversion.is_amount for part in parts], sizes)
    bounded = np.repeat([part.bounds is not None for part in parts], sizes)
    runs = np.repeat([np.inf if part.stack.start is None else part.stack.start for part in parts], sizes)
    _require_short(parts, owner, cover, is_amount)

    # A model may open a record of means with its first state, which covers no time.
    empty = cover[:, 0] == cover[:, 1]
    kept = ~(bounded & empty & np.isin(cover[:, 0], cover[~empty, 0]))
    summed = bounded & is_amount
    kept[summed] = totals.one_series(cover[summed], runs[summed])
    averaged = kept & bounded & ~is_amount & np.isfinite(runs)
    kept[averaged] = totals.longest(cover[averaged], runs[averaged])
    return [array[kept] for array in (owner, position, cover, provisional, is_amount)]


def _cover(part: Part) -> np.ndarray:
    cover = np.column_stack([part.stack.times] * 2) if part.bounds is None else part.bounds
    with blaming(part.file):
        _require_days(cover[:, 0], cover[:, 1], part)
    return cover


def _require_short(
    parts: Sequence[Part], owner: np.ndarray, cover: np.ndarray, is_amount: np.ndarray
) -> None:
    """Totals from one start grow longer than a day, and still come daily. Nothing else may be longer."""
    starts, counts = np.unique(np.unique(cover[is_amount], axis=0)[:, 0], return_counts=True)
    lengths = np.where(np.isin(cover[:, 0], starts[counts > 1]) & is_amount, 0, cover[:, 1] - cover[:, 0])
    if lengths.max() > DAY + _TICK:
        with blaming(parts[owner[lengths.argmax()]].file):
            raise _not_daily(f"Its maps cover up to {lengths.max() / DAY:.3g} days each")


def _require_days(start: np.ndarray, end: np.ndarray, part: Part) -> None:
    """Without bounds, only their spacing gives monthly or weekly means away."""
    instants, statistic = cadence.distinct(end[start == end]), part.variable.statistic
    apart, days = np.diff(instants) / DAY, instants // DAY
    if len(apart) and apart.min() >= 28 and _stamped_as_months(days, part.calendar):
        raise _not_daily(
            f"Its maps are {apart.min():.0f} or more days apart, and dated as monthly means are",
            " If they are single days, give them time bounds, or give the day after one of them too.",
        )
    leaps = np.diff(days)
    sparse = leaps.any() and leaps[leaps > 0].min() >= 28
    if sparse and (dates.from_ordinals(days, part.calendar) % 100 == 1).all():
        raise _not_daily("Its maps all fall on the first of a month, as monthly means by hour of day do")
    if len(apart) > 1 and statistic in ("mean", "sum") and 2 <= apart.min() == np.median(apart):
        raise _not_daily(f"Its maps are {statistic}s, {apart.min():.0f} days apart")


def _stamped_as_months(days: np.ndarray, calendar: str) -> bool:
    """Whether means of months, seasons or years could bear these dates. Days picked at will seldom do."""
    stamps, next_days = (dates.from_ordinals(days + ahead, calendar) for ahead in (0, 1))
    of_month, months = stamps % 100, dates.years(stamps) * 12 + dates.months(stamps)
    usual = np.isin(of_month, _STAMPS_OF_MEANS) | (next_days % 100 == 1)
    # Months of a fixed length, or of another calendar, drift through the days of the month.
    drifting = len(days) > 2 and (np.diff(months) == 1).all() and np.diff(days).max() <= 31
    return bool(usual.all() or np.ptp(of_month) == 0 or drifting)


def _not_daily(cause: str, otherwise: str = "") -> InputError:
    return InputError("not_daily", f"{cause}. Give daily or sub-daily data.{otherwise}")


def _overlap_by_day(stacks: list[np.ndarray], times: np.ndarray) -> bool:
    """Whether these are daily files that may overlap, and not a record with a file for each hour."""
    if not all(len(stack) > 1 and cadence.is_daily(stack) for stack in stacks):
        return False
    steps_a_day = np.unique(cadence.distinct(times) // DAY, return_counts=True)[1]
    return bool((steps_a_day == 1).mean() >= 0.5)
