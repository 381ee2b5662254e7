"""Intervals from blocks of days. Neighbouring cases share their weather, and a desk seldom has six years."""

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import ratio

LEAST_DAYS, LEAST_BLOCKS = 14, 4


def blocks_of(days: np.ndarray, calendar: str) -> np.ndarray:
    """Each case's block, from 0: its year if there are enough, and else a stretch of the calendar.

    Longer stretches cut fewer spells, and more of them fix the spread better, so both grow with the record.
    """
    distinct, which = np.unique(days, return_inverse=True)
    years = resampling.Years.of(distinct)
    if resampling.effective(years.sizes) >= resampling.LEAST_YEARS:
        return years.index[which]
    elapsed = dates.ordinals(distinct, calendar)
    elapsed -= elapsed[0]
    span = elapsed[-1] + 1
    count = max(int(span / max(LEAST_DAYS, 1.5 * np.sqrt(len(distinct)))), 1)
    return np.unique(elapsed * count // span, return_inverse=True)[1][which]


def quotients(tops: np.ndarray, bottoms: np.ndarray) -> np.ndarray:
    """From sums by block, along the first axis: the quotient of their totals, and its interval's two ends.

    It is taken on a logarithmic scale, as scores are skewed.
    """
    estimate = ratio(tops.sum(axis=0), bottoms.sum(axis=0))
    factor = np.exp(_margin(tops, bottoms, bottoms))
    return np.array([estimate, estimate / factor, estimate * factor])


def shares(hits: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """As `quotients`, for a share. Its interval is that of the odds, so it stays between 0 and 1."""
    found, missed = hits.sum(axis=0), (counts - hits).sum(axis=0)
    factor = np.exp(_margin(hits, counts - hits, counts))
    return np.array([ratio(found, found + missed * scale) for scale in (1, factor, 1 / factor)])


def _margin(tops: np.ndarray, bottoms: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Of the quotient's logarithm. NaN where too few blocks hold either part to show how it varies."""
    enough = np.minimum(np.count_nonzero(tops, axis=0), np.count_nonzero(bottoms, axis=0)) >= LEAST_BLOCKS
    margins = np.full(enough.shape, np.nan)
    if enough.any():
        top, bottom = resampling.resampled(np.stack([tops[:, enough], bottoms[:, enough]], 1)).swapaxes(0, 1)
        with np.errstate(divide="ignore", invalid="ignore"):  # A resample that lacks a part is left out.
            replicates = np.log(top / bottom)
        margins[enough] = resampling.margin(replicates, resampling.effective(sizes[:, enough]))
    return margins
