"""The time over which each amount of rain fell."""

from collections.abc import Sequence

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers import cadence
from ctc_engine.readers.maps import DAY
from ctc_engine.readers.parts import Part
from ctc_engine.specs.dataset import Accumulation


def cover(
    parts: Sequence[Part],
    owner: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    declared: Accumulation | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Each map's start and end, with those of amounts filled in. `owner` gives each map's part."""
    amount = np.array([part.conversion.is_amount for part in parts])[owner]
    if declared and not amount.any():
        raise InputError(
            "invalid_accumulation",
            f"{parts[0].file}: `{parts[0].variable.name}` is not an amount of rain. "
            "Leave out `accumulation`, or set `units`.",
        )
    if declared == "running":
        return np.where(amount, start.min(), start), end
    if declared == "since_midnight":
        return np.where(amount, (end - 1) // DAY * DAY, start), end
    for part in parts:
        if part.conversion.is_amount:
            _require_known(part, declared)
    unbounded = amount & np.array([part.bounds is None for part in parts])[owner]
    if not unbounded.any():
        return start, end
    if declared == "step":
        times, which = np.unique(end, return_inverse=True)
        each = np.arange(len(times))
        length = np.minimum(np.diff(times, prepend=times[0] - DAY), cadence.around(times, each, each))
        return np.where(unbounded, end - length[which], start), end
    midnight = end // DAY * DAY
    return np.where(unbounded, midnight, start), np.where(unbounded, midnight + DAY, end)


def _require_known(part: Part, declared: Accumulation | None) -> None:
    variable = part.variable
    label, daily = variable.long_name.lower(), cadence.is_daily(part.stack.times)
    # A day's mean of hourly totals keeps their units, and is a 24th of the day's total.
    averaged = variable.statistic not in ("", "sum") or "mean" in label
    # Bounds of a whole day are also what a mean leaves, so by themselves they settle nothing.
    within_day = part.bounds is not None and not daily
    stated = not averaged and (within_day or variable.statistic == "sum" or "daily" in label)
    datable = daily or part.bounds is not None or declared == "step"
    if not ((declared or stated) and datable):
        raise InputError(
            "ambiguous_accumulation",
            f"{part.file}: `{variable.name}` is an amount, in {part.conversion.stored_units}, and the file "
            "does not say over what time. Set `accumulation` to "
            + ("`day` (the total of the stamped day), " if daily else "")
            + "`step` (since the step before), `since_midnight` or `running` (since the record began). "
            "For samples or means of hourly totals, set `units` to a rate, such as `m/h`.",
        )
