"""The time over which each amount, such as of rain, came together."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import DAY, HOUR
from ctc_engine.readers.resample import cadence, growth
from ctc_engine.readers.scan.parts import Part
from ctc_engine.specs.dataset import Accumulation

_MEANINGS = {
    "day": "each is the total of its stamped day",
    "step": "each is the total since the step before",
    "since_midnight": "each is the total since 00 UTC",
    "running": "each is the total since the record began",
}
_USUAL, _WETTEST = 3, 100
"""Millimetres a day, on average over many maps: a common climate, and more than any has."""
_AS_DOWNLOADED = re.compile(r"data_stream-oper_stepType-accum[^/]*\.nc$")
"""The CDS's own name for ERA5's totals, which nobody has summed since."""


def settled(
    parts: Sequence[Part], declared: Accumulation | None
) -> tuple[Sequence[Part], Accumulation | None]:
    """The accumulation that the files, the spec and the values agree on. Samples of totals become rates."""
    amounts = [part for part in parts if part.conversion.is_amount]
    if declared and not amounts:
        raise InputError(
            "invalid_accumulation",
            f"{parts[0].file}: `{parts[0].variable.name}`, in {parts[0].conversion.stored_units}, is not an "
            "amount of rain. Leave out `accumulation`.",
        )
    doubtful = [part for part in amounts if not _is_stated(part)]
    if not doubtful:
        if declared in ("running", "since_midnight") and not _may_overrule(amounts, declared):
            raise InputError(
                "invalid_accumulation",
                f"{amounts[0].file}: It says what each amount covers, and its values are not `{declared}` "
                "totals. Leave out `accumulation`.",
            )
        return parts, declared
    first, times = doubtful[0], np.unique(np.concatenate([part.stack.times for part in doubtful]))
    possible, usual = growth.evidence(doubtful)
    spacing, period = np.diff(times).min(initial=DAY), first.variable.total_of
    if period and first.bounds is None and "step" in possible and usual * DAY / period < _WETTEST:
        is_sure = declared == "step" or (usual and not declared)
        if is_sure and spacing == period:
            return parts, "step"
        if is_sure and spacing < DAY and _AS_DOWNLOADED.search(first.file):
            return [_as_rate(part, period) for part in parts], None
        if spacing > period and declared in (None, "day", "step"):
            raise _of_samples(first, period, is_at_midnight=not (times % DAY).any())
    if declared not in possible:
        raise _refusal(first, declared, possible, usual if spacing > HOUR else None)
    return parts, declared


def cover(
    parts: Sequence[Part], owner: np.ndarray, start: np.ndarray, end: np.ndarray, how: Accumulation | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each map's start and end, with those of amounts filled in. `owner` gives each map's part."""
    amount = np.array([part.conversion.is_amount for part in parts])[owner]
    if how == "running":
        return np.where(amount, start.min(), start), end
    if how == "since_midnight":
        return np.where(amount, (end - 1) // DAY * DAY, start), end
    unbounded = amount & np.array([part.bounds is None for part in parts])[owner]
    if not unbounded.any():
        return start, end
    if how == "step":
        times, which = np.unique(end, return_inverse=True)
        each = np.arange(len(times))
        length = np.minimum(np.diff(times, prepend=times[0] - DAY), cadence.around(times, each, each))
        return np.where(unbounded, end - length[which], start), end
    midnight = end // DAY * DAY
    return np.where(unbounded, midnight, start), np.where(unbounded, midnight + DAY, end)


def _is_stated(part: Part) -> bool:
    variable = part.variable
    label, daily = variable.long_name.lower(), cadence.is_daily(part.stack.times)
    # A day's mean of hourly totals keeps their units, and is a 24th of the day's total.
    averaged = variable.statistic not in ("", "sum") or "mean" in label
    # Bounds of a whole day are also what a mean leaves, so by themselves they settle nothing.
    within_day = part.bounds is not None and not daily
    stated = not averaged and (within_day or variable.statistic == "sum" or "daily" in label)
    return stated and (daily or part.bounds is not None)


def _may_overrule(parts: Sequence[Part], declared: Accumulation) -> bool:
    """Bounds may be wrong. But where two totals end at one time, only their bounds tell them apart."""
    covers = [part.bounds for part in parts if part.bounds is not None]
    ends = np.unique(np.concatenate(covers), axis=0)[:, 1] if covers else np.empty(0)
    return len(np.unique(ends)) == len(ends) and declared in growth.evidence(parts).possible


def _as_rate(part: Part, seconds: int) -> Part:
    own = part.conversion
    if not own.is_amount:
        return part
    stored = f"{own.stored_units} in {seconds // HOUR} h"
    return replace(
        part, conversion=replace(own, stored_units=stored, scale=own.scale * DAY / seconds, is_amount=False)
    )


def _of_samples(part: Part, period: int, is_at_midnight: bool) -> InputError:
    rate = f"{part.conversion.stored_units}/{period // HOUR if period > HOUR else ''}h"
    land = " If it is ERA5-Land, set `accumulation` to `since_midnight`." * is_at_midnight
    return InputError(
        "ambiguous_accumulation",
        f"{part.file}: ERA5's `{part.variable.name}` is the total of {period // HOUR} h, and these steps lie "
        f"further apart. If they are as downloaded, set `units` to `{rate}`.{land} If they have been summed "
        "since, or are of its ensemble, save them without their expver coordinate.",
    )


def _refusal(
    part: Part, declared: Accumulation | None, possible: list[Accumulation], usual: float | None
) -> InputError:
    """Only what the values allow is offered, each with the case in which it is right.

    `usual` is the mean amount, where the steps lie over an hour apart.
    """
    variable, stored = part.variable, part.conversion.stored_units
    remedies = [f"If {_MEANINGS[one]}, set `accumulation` to `{one}`." for one in possible]
    if usual is not None and 24 * usual < _WETTEST and possible[:1] in (["step"], ["day"]):
        rate = f"If they are samples or means of hourly totals, as of ERA5's, set `units` to `{stored}/h`."
        # Either reading may be right. The likelier is that which gives the commoner climate.
        steps_a_day = DAY / np.diff(np.unique(part.stack.times)).min(initial=DAY)
        is_likelier = usual * math.sqrt(24 * steps_a_day) < _USUAL or variable.statistic == "mean"
        remedies.insert(0 if is_likelier else len(remedies), rate)
    cause = "the file does not say over what time"
    if declared:
        cause = f"its steps and values do not fit an `accumulation` of {declared}"
    otherwise = "Its totals start afresh within the day, so give the GRIB file, or time bounds."
    misfit = declared in ("running", "since_midnight") or (declared and "step" not in possible)
    return InputError(
        "implausible_values" if misfit else "ambiguous_accumulation",
        f"{part.file}: `{variable.name}` is an amount, in {stored}, and {cause}. "
        + (" ".join(remedies) or otherwise),
    )
