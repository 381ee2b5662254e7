"""What is asked of rain alone: each type's share of it, and whether the record has a break."""

import numpy as np

from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.contrasts import Tally

BREAK_FACTOR = 3
_LEAST_EACH_SIDE = 4
"""Years."""


def shares(by_year: Tally) -> dict[str, np.ndarray]:
    """The interval is symmetric in the logit, as a small share errs further up than down."""
    rain = by_year.sums.sum(axis=1, keepdims=True)
    share = ratio(by_year.sums.sum(axis=0), rain.sum(axis=0))
    years = np.where((share > 0) & (share < 1), by_year.years, np.nan)
    error = ratio(
        resampling.error(by_year.sums - share * rain, years), rain.sum(axis=0) * share * (1 - share)
    )
    odds = np.exp(resampling.student(years - 1) * error)
    low, high = (share / (share + (1 - share) * factor) for factor in (odds, 1 / odds))
    return {"rain_share": share, "rain_share_low": low, "rain_share_high": high}


def break_year(by_year: Tally, years: np.ndarray) -> np.ndarray:
    """For each series, the year from which every year is wetter than all before, or drier, or else NaN.

    Only a jump that no climate makes is told. Archives hold stations that change from tenths to whole mm.
    """
    days = by_year.counts.sum(axis=1)
    mean = ratio(by_year.sums.sum(axis=1), np.where(days > days.max(axis=0) / 2, days, 0))

    def so_far(means: np.ndarray) -> np.ndarray:
        count = np.cumsum(~np.isnan(means), axis=0)
        found = [
            np.fmin.accumulate(means),
            np.fmax.accumulate(means),
            ratio(np.nancumsum(means, axis=0), count),
        ]
        return np.where(count >= _LEAST_EACH_SIDE, found, np.nan)

    before, after = np.roll(so_far(mean), 1, axis=1), so_far(mean[::-1])[:, ::-1]
    before[:, 0] = np.nan
    sizes = np.zeros(mean.shape)
    for (_, most, dry), (least, _, wet) in (before, after), (after, before):
        sizes = np.where((least > most) & (wet > BREAK_FACTOR * dry), least - most, sizes)
    return np.where(sizes.any(axis=0), years[sizes.argmax(axis=0)], np.nan)
