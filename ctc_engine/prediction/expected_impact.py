"""The weather that a forecast implies: the types' past weather, mixed by their probabilities."""

from collections.abc import Sequence

import numpy as np

from ctc_engine.data import dates
from ctc_engine.specs.evaluation import SEASONS
from ctc_engine.specs.forecast import ForecastDay
from ctc_engine.specs.impact import QUANTILES, Distribution, Distributions, SeriesDistributions
from ctc_engine.specs.outlook import LEVELS, ExpectedImpact, Quantiles

LEAST_DAYS = 10
"""A type with fewer in a season takes the weather of all that season's days."""
_STEPS = (np.arange(400) + 0.5) / 400
"""A distribution is mixed as its values at these levels, which are equally likely."""
_Part = tuple[float, float, Distribution]
"""Its weight, its date's normal, and its weather."""


def expected(days: Sequence[ForecastDay], found: Distributions) -> list[ExpectedImpact]:
    """For each series whose study covers these days' time of year."""
    seasons = [SEASONS[dates.seasons(np.array(dates.parse(day.date)))] for day in days]
    mixed = (_of_series(days, seasons, series, found) for series in found.series)
    return [one for one in mixed if one]


def _of_series(
    days: Sequence[ForecastDay], seasons: list[str], series: SeriesDistributions, found: Distributions
) -> ExpectedImpact | None:
    """Rain is mixed as it fell, since shifted anomalies could be negative. All else follows the normals."""
    parts: list[_Part] = []
    usual: list[_Part] = []
    for day, season in zip(days, seasons, strict=True):
        # A record without a leap year has no 29 February.
        normal = series.normals.get(day.date[5:], series.normals.get(day.date[5:].replace("02-29", "02-28")))
        if normal is None or season not in series.all_types:
            return None
        usual.append((1, normal, every := series.all_types[season]))
        for type, share in (day.calibrated or day.probabilities).items():
            own = series.by_type.get(season, {}).get(int(type))
            if share:
                parts.append((share, normal, own if own and own.days >= LEAST_DAYS else every))
    weights, _, weather = zip(*parts, strict=True)
    rain = found.quantity == "precipitation"
    means = [one.mean if rain else normal + one.anomaly for _, normal, one in parts]
    values, each = _values(parts, rain).ravel(), np.repeat(weights, len(_STEPS))
    return ExpectedImpact(
        series=series.name,
        mean=np.average(means, weights=weights),
        anomaly=np.average([one.anomaly for one in weather], weights=weights),
        quantiles=Quantiles.of(np.quantile(values, LEVELS, weights=each, method="inverted_cdf")),
        event_chance=_event_chance(parts, found),
        usual_event_chance=_event_chance(usual, found),
        calibrated_days=sum(day.calibrated is not None for day in days),
    )


def _values(parts: list[_Part], rain: bool) -> np.ndarray:
    """Parts by `_STEPS`."""
    return np.array(
        [
            np.interp(_STEPS, QUANTILES, one.quantiles if rain else np.add(normal, one.anomaly_quantiles))
            for _, normal, one in parts
        ]
    )


def _event_chance(parts: list[_Part], found: Distributions) -> float | None:
    """A fixed temperature is passed as the normals allow: frost is far likelier in March than in May."""
    weights, _, weather = zip(*parts, strict=True)
    shares = np.array([one.event_share for one in weather], float)
    if found.quantity == "temperature" and found.limit and (limit := found.limit.value) is not None:
        values = _values(parts, rain=False)
        shares = (values > limit if found.limit.is_high else values < limit).mean(axis=1)
    share = np.average(shares, weights=weights)
    return None if np.isnan(share) else float(share)
