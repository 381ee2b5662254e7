"""Whether one type follows another more or less often than by chance.

Only changes of type count, so persistence is no evidence. Chance is worked out month by month, so sharing a
season is none either: in each month every type ends and begins as often as it did, and what begins does not
depend on what ended (Goodman's quasi-independence). How far the counts may stray from that is taken from how
much they differ between years.
"""

import numpy as np
import scipy  # Its parts load on first use.

from ctc_engine.data import dates
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import crosstab, plain, ratio
from ctc_engine.specs.trends import Transitions

_LEAST_EXPECTED = 2
_ROUNDS, _TOLERANCE = 500, 1e-6


def transitions(days: np.ndarray, calendar: str, types: np.ndarray, k: int) -> Transitions | None:
    """None if no two of the days are consecutive."""
    (pairs,) = np.nonzero(np.diff(dates.ordinals(days, calendar)) == 1)
    if not len(pairs):
        return None
    counts = crosstab(types[pairs] - 1, types[pairs + 1] - 1, k, k)
    changes = pairs[types[pairs] != types[pairs + 1]]
    month, ended, begun = dates.months(days[changes]) - 1, types[changes] - 1, types[changes + 1] - 1
    monthly = _by_chance(crosstab(month, ended, 12, k), crosstab(month, begun, 12, k))
    years, p = resampling.Years.of(days[changes]), np.full((k, k), np.nan)
    if len(years) >= resampling.LEAST_YEARS:
        p = _p(monthly, years, month, ended, begun)
    return Transitions(
        counts=counts.tolist(),
        expected=plain(np.where(np.eye(k), np.nan, monthly.sum(axis=0))),
        p=plain(p),
        significant=resampling.discoveries(p).tolist(),
    )


def _by_chance(ends: np.ndarray, beginnings: np.ndarray) -> np.ndarray:
    """For each month, the product of a row's and a column's factor, with no diagonal, that has these sums."""

    def fitted(totals: np.ndarray, factors: np.ndarray) -> np.ndarray:
        return totals / np.maximum(factors.sum(axis=1, keepdims=True) - factors, 1e-12)

    columns = beginnings * 1.0
    for _ in range(_ROUNDS):
        rows = fitted(ends, columns)
        before, columns = columns, fitted(beginnings, rows)
        if np.abs(columns - before).max() < _TOLERANCE:
            break
    return rows[:, :, None] * columns[:, None] * (1 - np.eye(ends.shape[1]))


def _p(
    monthly: np.ndarray, years: resampling.Years, month: np.ndarray, ended: np.ndarray, begun: np.ndarray
) -> np.ndarray:
    """Of each pair's count over all months: a log-linear model's residual, with the years' dispersion."""
    k, n = monthly.shape[1], len(years)
    by_year = crosstab(years.index, ended * k + begun, n, k * k).reshape(n, k, k)
    excess, variance = by_year * 1.0, np.zeros((k, k))
    for number in np.unique(month):
        cells, own = monthly[number], month == number
        information = np.block([[np.diag(cells.sum(axis=1)), cells], [cells.T, np.diag(cells.sum(axis=0))]])
        inverse = np.linalg.pinv(information, rtol=1e-9, hermitian=True)
        diagonal = np.diag(inverse)
        variance += cells * (1 - cells * (diagonal[:k, None] + diagonal[k:] + 2 * inverse[:k, k:]))
        # What each year adds to the expected counts, through its own ends and beginnings.
        margins = np.hstack([crosstab(years.index[own], side[own], n, k) for side in (ended, begun)])
        factors = margins @ inverse
        excess -= cells * (factors[:, :k, None] + factors[:, None, k:])

    observed, expected = by_year.sum(axis=0), monthly.sum(axis=0)
    # Where the sums leave a count no freedom, as with two types, there is nothing to test.
    tested = (expected >= _LEAST_EXPECTED) & (variance > 0.05 * expected)
    p = np.full((k, k), np.nan)
    if tested.any():
        observed, expected, variance = observed[tested], expected[tested], variance[tested]
        dispersion = n * excess.var(axis=0, ddof=1)[tested].sum() / variance.sum()
        # The deviance, and not the plain difference, allows for the skew of small counts.
        deviance = 2 * (scipy.special.xlogy(observed, observed / expected) - observed + expected)
        t = np.sqrt(ratio(np.abs(deviance) * expected, dispersion * variance))
        freedom = (n - 1) * max((variance / expected).sum(), 1)
        p[tested] = 2 * scipy.special.stdtr(freedom, -t)
    return p
