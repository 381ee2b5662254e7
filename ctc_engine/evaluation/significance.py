"""Whether types separate a series by more than chance.

Types and weather both last for days and share the seasons, so days are no independent cases. Years nearly
are. Chance is therefore what the same types achieve on the weather of other years.
"""

import numpy as np
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine.data import dates
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.resampling import LEAST_YEARS

_SHUFFLES = 999
_WHOLE = 0.6
"""The share of the fullest year's days that a year needs in order to count."""


def shuffled_p(
    typed: np.ndarray, types: np.ndarray, measured: np.ndarray, values: np.ndarray
) -> float | None:
    """The p of the Kruskal-Wallis statistic among shuffled years. `typed` and `measured` are dates."""
    years, counts = np.unique(dates.season_years(np.intersect1d(typed, measured)), return_counts=True)
    years = years[counts >= _WHOLE * counts.max()]
    if len(years) < LEAST_YEARS:
        return None
    used = np.isin(dates.season_years(measured), years) & np.isin(dates.months(measured), dates.months(typed))
    ranks = _by_year(measured[used], scipy.stats.rankdata(values[used]), years)
    present = (ranks > 0) * 1.0

    order = np.tile(np.arange(len(years)), (1 + _SHUFFLES, 1))
    order[1:] = np.random.default_rng(0).permuted(order[1:], axis=1)
    sums, sizes = np.zeros((2, len(order), types.max()))
    for own, partners in zip(_by_year(typed, types, years), order.T, strict=True):
        members = own[:, None] == np.arange(1, types.max() + 1)
        sums += (ranks @ members)[partners]
        sizes += (present @ members)[partners]
    between = np.nansum(ratio(sums**2, sizes), axis=1) - ratio(sums.sum(axis=1) ** 2, sizes.sum(axis=1))
    return float(np.mean(between >= between[0]))


def _by_year(days: np.ndarray, values: np.ndarray, years: np.ndarray) -> np.ndarray:
    """These years by the days of the year, with 0 for a day that is absent."""
    table, own = np.zeros((len(years), 12 * 31)), dates.season_years(days)
    kept, place = np.isin(own, years), (dates.months(days) - 1) * 31 + days % 100 - 1
    table[np.searchsorted(years, own[kept]), place[kept]] = values[kept]
    return table
