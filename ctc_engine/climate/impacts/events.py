"""Which days are events, how much likelier a type makes them, and how well the types foretell them."""

from collections.abc import Sequence

import numpy as np
import scipy  # Its parts load on first use.

from ctc_engine.evaluation.separability import WET_DAY
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.contrasts import Contrast, Tally
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.impact import Event

_CONVERTED = "temperature", "precipitation"
_SLACK = 5e-5
"""In degC or mm. A reading of just 30 is not above 30, even after it has been through float32 and kelvins."""
_FEW_SPELLS = 10
"""With so many spells of events, a type's own clustering and that of all types count alike."""


def find(
    event: Event, values: np.ndarray, anomalies: np.ndarray, months: np.ndarray, quantity: Quantity
) -> tuple[np.ndarray, np.ndarray]:
    """1, 0 or NaN for each day and series; and each series' threshold, if it has just one."""
    threshold, slack = np.full(values.shape[1], np.nan), _SLACK * (quantity.name in _CONVERTED)
    if event.percentile is None:
        threshold[:] = event.value
    elif quantity.name == "precipitation":
        wet = np.where(values >= WET_DAY - _SLACK, values, np.nan)
        (threshold,) = quantiles(wet, [event.percentile / 100])
    else:
        limits = np.empty((13, values.shape[1]), np.float32)
        for month in np.unique(months):
            (limits[month],) = quantiles(anomalies[months == month], [event.percentile / 100])
        return _beyond(anomalies, limits[months], event), threshold
    return _beyond(values, (threshold + (slack if event.is_high else -slack)).astype("f4"), event), threshold


def describe(event: Event, quantity: Quantity) -> str:
    side = "above" if event.is_high else "below"
    if event.percentile is None:
        return f"{side} {event.value:g} {quantity.units}".rstrip()
    number = f"{event.percentile:g}"
    ending = "th" if number[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    wet = "of wet days" if event.is_high else "of wet days, or dry"
    among = wet if quantity.name == "precipitation" else "for the time of year"
    return f"{side} the {number}{ending} percentile {among}"


def quantiles(values: np.ndarray, levels: Sequence[float]) -> np.ndarray:
    """NumPy's `nanquantile` down the days, which would take the series one at a time."""
    ordered = values.T.copy()
    ordered.sort()
    last = np.maximum(np.count_nonzero(ordered == ordered, axis=1) - 1, 0)
    place, series = np.outer(levels, last), np.arange(len(ordered))
    low, high = (ordered[series, side(place).astype(int)].astype(float) for side in (np.floor, np.ceil))
    return low + (high - low) * (place % 1)


def risks(by_year: Tally, excess: Contrast, k: int, threshold: np.ndarray) -> dict[str, np.ndarray]:
    """Of the first k groups, from their events by year, and the same less their months' usual share."""
    by_year = Tally(*(table[:, :k] for table in by_year))
    total = by_year.total()
    share, years = total.mean, excess.years[:k]
    expected = by_year.sums - excess.year_group.sums[:, :k]
    usual = ratio(expected.sum(axis=0), total.counts)
    usual = np.where(usual > 1e-9, np.minimum(usual, 1), np.nan)
    risk = share / usual
    of_risk = by_year.sums - risk * (expected + excess.through_normals[:, :k])
    # A threshold that follows the time of year moves with the years, and so holds the usual share still.
    of_share = np.where(np.isnan(threshold), of_risk, by_year.sums - share * by_year.counts)
    # A type that fills its months can hardly differ from them, and its ratio is surer than its share.
    sureness = ratio(excess.independent_variance[:k], total.counts * usual * (1 - usual))
    share_days = _independent_days(total, of_share, years, np.where(np.isnan(threshold), sureness, 1))
    risk_days = _independent_days(total, of_risk, years, sureness)
    share_low, share_high = _wilson(share, share_days, years)
    risk_low, risk_high = _wilson(share, risk_days, years) / usual
    t = np.abs(share - usual) * np.sqrt(ratio(risk_days, usual * (1 - usual)))
    return {
        "event_share": share,
        "risk_ratio": risk,
        "risk_ratio_low": risk_low,
        "risk_ratio_high": risk_high,
        "risk_ratio_p": 2 * scipy.special.stdtr(years - 1, -t),
        "event_share_low": share_low,
        "event_share_high": share_high,
    }


def brier_skill(by_type: Tally, by_month: Tally, threshold: np.ndarray) -> np.ndarray:
    """From the events by year and type, and by year and month.

    A threshold that follows the time of year gives every month the same share, so the months are then one
    group. Apart, each month's other years would hold just the events that this year lacks, and any types
    would beat so perverse a forecast.
    """
    pooled = Tally(*(table.sum(axis=1, keepdims=True) for table in by_month))
    reference = np.where(np.isnan(threshold), _brier(pooled), _brier(by_month))
    years = np.round(resampling.effective(by_type.counts.sum(axis=1)))
    return np.where(years > 1, 1 - ratio(_brier(by_type), reference), np.nan)


def _brier(by_year: Tally) -> np.ndarray:
    """Each year is foretold by its groups' shares in the others, and a group that they lack by all days'."""
    events, days = (table.sum(axis=0) - table for table in (by_year.sums, by_year.counts))
    overall = events.sum(axis=1, keepdims=True) / np.maximum(days.sum(axis=1, keepdims=True), 1)
    chance = np.where(days > 0, events / np.maximum(days, 1), overall)
    return (by_year.sums * (1 - 2 * chance) + by_year.counts * chance**2).sum(axis=(0, 1))


def _independent_days(
    total: Tally, influences: np.ndarray, years: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    """For each type, as many as would make its share vary as it does between years.

    A few events cannot show how much they cluster, so that is then learnt from the other types.
    Days that did not cluster would give `scale` times the binomial variance.
    """
    variance, binomial = resampling.error(influences, years) ** 2, total.scatter
    pooled = ratio(np.nansum(variance, axis=0), np.nansum(scale * binomial + 0 * variance, axis=0))
    pooled = np.fmax(pooled, 1)
    prior = _FEW_SPELLS * pooled
    clustering = (variance + prior * pooled * scale) / (binomial + prior)
    return ratio(total.counts, clustering)


def _wilson(share: np.ndarray, days: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Wilson's interval, which leans away from 0 and 1, and has a width even where there is no event."""
    reach = ratio(resampling.student(years - 1) ** 2, days)
    half = np.sqrt(reach * share * (1 - share) + reach**2 / 4)
    return np.clip((share + reach / 2 + np.array([-half, half])) / (1 + reach), 0, 1)


def _beyond(values: np.ndarray, limits: np.ndarray, event: Event) -> np.ndarray:
    excess = values - limits if event.is_high else limits - values
    found = (excess > 0).astype(np.float32)
    found[np.isnan(excess)] = np.nan
    return found
