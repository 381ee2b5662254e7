"""The change between two periods: from how often the types occur, from what each brings, and from both."""

import numpy as np
import scipy  # Its parts load on first use.

from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.contrasts import Design, Tally

PARTS = "total", "frequency", "within", "combined"


def periods(sample: Sample) -> list[Design]:
    found = [sample.only(dates.within(sample.every_day.dates, one)) for one in sample.spec.periods or ()]
    for which, design in zip(("first", "second"), found, strict=False):
        if not len(design.rows):
            raise InputError(
                "empty_selection",
                f"The {which} of `periods` has no day with both a type and weather. "
                f"Those run from {dates.span(sample.typed.dates)}.",
            )
    return found


def split(first: Tally, second: Tally) -> dict[str, np.ndarray]:
    """From each period's anomalies by year and type. The intervals leave out each year in turn."""
    before, after = first.total(), second.total()
    parts = _parts(before, after)
    (one, m), (other, n) = (
        _variance(_parts(_without_each(first), after), first),
        _variance(_parts(before, _without_each(second)), second),
    )
    error = np.sqrt(one + other)
    # One period's freedom, after Cochran. Welch's rejected 6%, as neighbouring years are a little alike.
    freedom = ratio(one * (m - 1) + other * (n - 1), one + other)
    found = dict(zip(PARTS, parts, strict=True))
    # `combined` is a product of two small and noisy changes, for which no such interval holds.
    for name, part, half in zip(PARTS[:3], parts, resampling.student(freedom) * error, strict=False):
        found |= {f"{name}_low": part - half, f"{name}_high": part + half}
    return found | {"total_p": 2 * scipy.special.stdtr(freedom[0], -ratio(np.abs(parts[0]), error[0]))}


def _parts(first: Tally, second: Tally) -> np.ndarray:
    """Types are the last axis but one. One that a period lacks is taken to change as the others do."""
    f, g = (ratio(one.counts, one.counts.sum(axis=-2, keepdims=True)) for one in (first, second))
    x, y = first.mean, second.mean
    shared = f * ~np.isnan(y - x)
    usual = (shared * np.nan_to_num(y - x)).sum(-2, keepdims=True) / shared.sum(-2, keepdims=True).clip(1e-30)
    dx = np.where(np.isnan(y - x), usual, y - x)
    x = np.nan_to_num(np.where(np.isnan(x), y - dx, x))
    # An empty period has no frequencies, and then no part has a value.
    parts = [term.sum(axis=-2) for term in ((g - f) * x, np.where(np.isnan(g), g, f * dx), (g - f) * dx)]
    return np.array([sum(parts), *parts])


def _without_each(by_year: Tally) -> Tally:
    return Tally(*(table.sum(axis=0) - table for table in by_year))


def _variance(left_out: np.ndarray, by_year: Tally) -> tuple[np.ndarray, np.ndarray]:
    """What one period adds to the parts' variance, from parts by years by series; and its years."""
    days = by_year.counts.sum(axis=1)
    years = np.where(resampling.are_enough(days), resampling.effective(days), np.nan)
    influences = (left_out - left_out.mean(axis=1, keepdims=True)) * (1 - 1 / years)
    return resampling.error(influences.swapaxes(0, 1), years) ** 2, years
