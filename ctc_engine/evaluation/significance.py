"""Whether types separate a series by more than chance.

Types and weather both last for days and share the seasons, so days are no independent cases. Years nearly
are. Chance is therefore what the same types achieve on the weather of other years.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine.data import dates
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.resampling import LEAST_YEARS

_SHUFFLES = 999
_PLACES = 12 * 31
_WHOLE = 0.6
"""The share of the fullest year's days that a year needs in order to count."""


def shuffled_p(
    typed: np.ndarray, types: np.ndarray, measured: np.ndarray, values: np.ndarray
) -> float | None:
    """The p of the Kruskal-Wallis statistic among shuffled years. `typed` and `measured` are dates."""
    years = _whole_years(np.intersect1d(typed, measured))
    if len(years) < LEAST_YEARS:
        return None
    used = np.isin(dates.season_years(measured), years) & np.isin(dates.months(measured), dates.months(typed))
    ranks = _by_year(measured[used], pd.Series(values[used]).rank().to_numpy(), years)
    present = (ranks > 0) * 1.0

    order = _orders(len(years))
    sums, sizes = np.zeros((2, len(order), types.max()))
    for own, partners in zip(_by_year(typed, types, years), order.T, strict=True):
        members = own[:, None] == np.arange(1, types.max() + 1)
        sums += (ranks @ members)[partners]
        sizes += (present @ members)[partners]
    between = np.nansum(ratio(sums**2, sizes), axis=1) - ratio(sums.sum(axis=1) ** 2, sizes.sum(axis=1))
    return float(np.mean(between >= between[0]))


class Shuffles:
    """The same test of many series at once, on their values in place of ranks.

    A type's sum in any shuffle is made of the sums of one year's weather on another year's days of that type.
    Those are worked out once.
    """

    def __init__(self, days: np.ndarray, types: np.ndarray, k: int) -> None:
        """`types` count from 0. A day of type `k` or more has weather, and no type."""
        years = _whole_years(days[types < k])
        own = dates.season_years(days)
        self._count, self._kept = len(years), np.flatnonzero(np.isin(own, years))
        year, place, types = (
            np.searchsorted(years, own[self._kept]),
            _places(days[self._kept]),
            types[self._kept],
        )
        self._cells = place * len(years) + year
        self._members = [
            _ones(year[types == one], place[types == one], (len(years), _PLACES)) for one in range(k)
        ]
        pairs = _orders(len(years)) + np.arange(len(years)) * len(years)
        self._pairings = _ones(np.indices(pairs.shape)[0], pairs, (len(pairs), len(years) ** 2))
        self._sizes = np.array(list(self._sums(np.ones((len(days), 1)))))

    def p(self, anomalies: np.ndarray) -> np.ndarray:
        """Of the variance between types, for each series."""
        if self._count < LEAST_YEARS:
            return np.full(anomalies.shape[1], np.nan)
        between, total = np.zeros((2, 1 + _SHUFFLES, anomalies.shape[1]))
        for sums, sizes in zip(self._sums(anomalies), self._sizes, strict=True):
            between += np.square(sums, dtype=float) / np.maximum(sizes, 1)
            total += sums
        between -= total**2 / np.maximum(self._sizes.sum(axis=0), 1)
        return np.mean(between >= between[0], axis=0)

    def _sums(self, anomalies: np.ndarray) -> Iterator[np.ndarray]:
        """For each type, shuffles by series. A missing value adds nothing."""
        table = np.zeros((_PLACES * self._count, anomalies.shape[1]), np.float32)
        table[self._cells] = anomalies[self._kept]
        table[np.isnan(table)] = 0
        for members in self._members:
            yield self._pairings @ (members @ table.reshape(_PLACES, -1)).reshape(self._count**2, -1)


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> "scipy.sparse.csr_array":
    return scipy.sparse.csr_array((np.ones(rows.size, np.float32), (rows.ravel(), columns.ravel())), shape)


def _whole_years(days: np.ndarray) -> np.ndarray:
    years, counts = np.unique(dates.season_years(days), return_counts=True)
    return years[counts >= _WHOLE * counts.max()]


def _orders(years: int) -> np.ndarray:
    """The true order, and then the shuffled ones."""
    order = np.tile(np.arange(years), (1 + _SHUFFLES, 1))
    order[1:] = np.random.default_rng(0).permuted(order[1:], axis=1)
    return order


def _places(days: np.ndarray) -> np.ndarray:
    return (dates.months(days) - 1) * 31 + days % 100 - 1


def _by_year(days: np.ndarray, values: np.ndarray, years: np.ndarray) -> np.ndarray:
    """These years by the days of the year, with 0 for a day that is absent."""
    table, own = np.zeros((len(years), _PLACES)), dates.season_years(days)
    kept, place = np.isin(own, years), _places(days)
    table[np.searchsorted(years, own[kept]), place[kept]] = values[kept]
    return table
