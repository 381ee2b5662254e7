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
    parts = _parts(_terms(before, after))
    m, n = _years(first), _years(second)
    left_out = (_terms(_without_each(first), after), m), (_terms(before, _without_each(second)), n)
    one, other = (np.square(_influences(_parts(terms), years)).sum(axis=1) for terms, years in left_out)
    variance = one + other
    _, df, x, _ = np.concatenate([_influences(terms, years) for terms, years in left_out], axis=1)
    variance[1] = _of_product(variance[1], df, x)
    error = np.sqrt(variance)
    # One period's freedom, after Cochran. Welch's rejected 6%, as neighbouring years are a little alike.
    freedom = ratio(one * (m - 1) + other * (n - 1), one + other)
    found = dict(zip(PARTS, parts, strict=True))
    # `combined` is a product of two small and noisy changes, for which no such interval holds.
    for name, part, half in zip(PARTS[:3], parts, resampling.student(freedom) * error, strict=False):
        found |= {f"{name}_low": part - half, f"{name}_high": part + half}
    return found | {"total_p": 2 * scipy.special.stdtr(freedom[0], -ratio(np.abs(parts[0]), error[0]))}


def _terms(first: Tally, second: Tally) -> np.ndarray:
    """f, df, x and dx, with types as the last axis but one.

    A type that one period lacks is taken to change as the others do.
    """
    f, g = (ratio(one.counts, one.counts.sum(axis=-2, keepdims=True)) for one in (first, second))
    x, y = first.mean, second.mean
    shared = f * ~np.isnan(y - x)
    usual = (shared * np.nan_to_num(y - x)).sum(-2, keepdims=True) / shared.sum(-2, keepdims=True).clip(1e-30)
    dx = np.where(np.isnan(y - x), usual, y - x)
    x = np.nan_to_num(np.where(np.isnan(x), y - dx, x))
    # An empty period has no frequencies, and then no part has a value.
    return np.array([np.where(np.isnan(g), g, f), g - f, x, dx])


def _parts(terms: np.ndarray) -> np.ndarray:
    f, df, x, dx = terms
    parts = [term.sum(axis=-2) for term in (df * x, f * dx, df * dx)]
    return np.array([sum(parts), *parts])


def _without_each(by_year: Tally) -> Tally:
    return Tally(*(table.sum(axis=0) - table for table in by_year))


def _years(by_year: Tally) -> np.ndarray:
    days = by_year.counts.sum(axis=1)
    return np.where(resampling.are_enough(days), resampling.effective(days), np.nan)


def _influences(left_out: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Of figures with each year left out, along the second axis. Their squares add up to the variance."""
    return (left_out - left_out.mean(axis=1, keepdims=True)) * np.sqrt(1 - 1 / years)


def _of_product(variance: np.ndarray, df: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The variance of sum(df x), from the jackknife's and the factors' influences by year, type and series.

    The jackknife takes each factor's noise for signal in the other's term, and so counts their joint noise
    twice (Goodman 1960). That doubles the variance where the types do nothing. This form shrinks it there,
    tends to the jackknife's where either factor is clear, and unlike a subtraction is never negative.
    A factor of 2 would halve it, and still covered up to 98.7% of synthetic changes; hence 3.
    """
    joint = np.square(df.transpose(2, 0, 1) @ x.transpose(2, 1, 0)).sum(axis=(1, 2))
    return variance**2 / np.maximum(variance + 3 * joint, 1e-300)
