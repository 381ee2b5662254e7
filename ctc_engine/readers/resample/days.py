"""Which days the steps cover, and the weighted sum of steps that makes each."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.maps import DAY, HOUR
from ctc_engine.readers.resample import cadence
from ctc_engine.readers.resample.steps import Steps
from ctc_engine.specs.base import Period


@dataclass(frozen=True, eq=False)
class Days:
    span: np.ndarray
    """Every date from the first step to the last, within the period."""
    partial: np.ndarray
    """The dates whose steps cover only a part of the day."""
    dates: np.ndarray
    """The dates that are covered whole."""
    first_term: np.ndarray
    """Day i sums the terms `first_term[i]` to `first_term[i + 1]`."""
    step: np.ndarray
    weight: np.ndarray
    """For each term: its step, and that step's weight."""


def plan(steps: Steps, calendar: str, period: Period | None) -> Days:
    # A total that starts where the one before did includes it, so only the difference is new.
    continues = steps.is_amount & np.append(False, np.diff(steps.start) == 0)
    start = np.where(continues, np.roll(steps.end, 1), steps.start)
    # A running total opens with a step that covers no time.
    counted = np.flatnonzero(~steps.is_amount | (start < steps.end))
    if not len(counted):
        raise InputError("no_data", "The amounts of rain cover no time. Check `accumulation`.")
    counted = counted[np.argsort((start + steps.end)[counted], kind="stable")]
    start, end, is_amount = start[counted], steps.end[counted], steps.is_amount[counted]
    numbers, first, day = np.unique((start + end) // 2 // DAY, return_index=True, return_inverse=True)
    whole, weight = _judge(start, end, is_amount, first, day)

    axis = dates.from_ordinals(np.arange(numbers[0], numbers[-1] + 1), calendar)
    stamped = axis[numbers - numbers[0]]
    wanted = dates.within(stamped, period)
    if not wanted.any():
        raise InputError(
            "empty_selection",
            f"The files have no step in the period. They run from {dates.iso(axis[0])} to "
            f"{dates.iso(axis[-1])}. Choose a `period` within that.",
        )
    if not (whole & wanted).any():
        raise InputError(
            "no_complete_day",
            f"No day from {' to '.join(map(dates.iso, stamped[wanted][[0, -1]]))} is covered whole. "
            "Give one map a day, or steps spread evenly round the clock, such as 00, 06, 12 and 18.",
        )
    used = (whole & wanted)[day]
    earlier = used & continues[counted]
    day, step, weight = _collect(
        np.append(day[used], day[earlier]),
        np.append(counted[used], counted[earlier] - 1),
        np.append(weight[used], -weight[earlier]),
    )
    first_term = np.append(np.unique(day, return_index=True)[1], len(day))
    span = axis[dates.within(axis, period)]
    return Days(span, stamped[wanted & ~whole], stamped[wanted & whole], first_term, step, weight)


def _judge(
    start: np.ndarray, end: np.ndarray, is_amount: np.ndarray, first: np.ndarray, day: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each day is whole, and each step's weight in it. `first` gives each day's first step."""
    count = np.bincount(day)
    last = first + count - 1
    times, length = (start + end) // 2, end - start
    instants = np.bincount(day, length == 0)

    # An instant stands for the time up to the next, and the day's last for the time round to its first.
    until_next = np.roll(times, -1) - times
    until_next[last] = times[first] + DAY - times[last]
    sampled = np.maximum.reduceat(until_next, first) <= cadence.around(times, first, last)

    covered = np.bincount(day, length)
    tiled = (covered == DAY) & (end[last] - start[first] == DAY)
    # CDO bounds a daily value by its first and last sample, such as 00 and 18.
    lone = (count == 1) & (covered >= np.where(is_amount[first], 18, 12) * HOUR) & (covered <= DAY)
    if (short := lone & ~tiled).any():
        tiled |= short & (covered >= np.median(covered[count == 1]))

    whole = np.where(instants > 0, sampled & (instants == count), tiled)
    share = np.where(length > 0, length / np.maximum(covered[day], 1), until_next / DAY)
    return whole, np.where(is_amount, 1, share)


def _collect(day: np.ndarray, step: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, ...]:
    """Add up each day's like terms, so that the running totals within a day cancel and are never read."""
    stride = step.max(initial=0) + 1
    terms, which = np.unique(day * stride + step, return_inverse=True)
    weight = np.bincount(which, weight)
    return *np.divmod(terms[weight != 0], stride), weight[weight != 0]
