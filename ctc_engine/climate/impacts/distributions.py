"""Each type's weather by season, from which a forecast's expected impact is mixed."""

import numpy as np

from ctc_engine.climate.impacts.events import describe, quantiles
from ctc_engine.climate.impacts.sample import Sample, Weather
from ctc_engine.data import dates
from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import mean_of_known, plain
from ctc_engine.specs.evaluation import SEASONS
from ctc_engine.specs.impact import (
    QUANTILES,
    Distribution,
    Distributions,
    SeriesDistributions,
    require_listed,
)


@parallel.reproducible
def distributions(sample: Sample) -> Distributions:
    require_listed(len(sample.names))
    days, types = sample.every_day.dates, sample.every_day.groups
    seasons, found = dates.seasons(days), []
    for strip in sample.strips:
        weather = sample.weather(strip)
        series = [
            SeriesDistributions(name=name, by_type={}, all_types={}, normals=normals)
            for name, normals in zip(sample.names[strip], _normals(weather, days), strict=True)
        ]
        for number in np.unique(seasons):
            season, inside = SEASONS[number], seasons == number
            for place, one in _of_days(weather, inside).items():
                series[place].all_types[season] = one
            for group in np.unique(types[inside & (types < sample.k)]).tolist():
                for place, one in _of_days(weather, inside & (types == group)).items():
                    series[place].by_type.setdefault(season, {})[group + 1] = one
        found += series
    return Distributions(
        training_days=sample.training_days,
        quantity=sample.quantity.name,
        units=sample.quantity.units,
        event=describe(sample.spec.event, sample.quantity),
        limit=sample.spec.event,
        lag=sample.spec.lag,
        series=found,
    )


def _of_days(weather: Weather, days: np.ndarray) -> dict[int, Distribution]:
    """By the place of each series that has any of these days."""
    values, anomalies = weather.values[days], weather.anomalies[days]
    columns = {
        "days": np.count_nonzero(~np.isnan(values), axis=0).tolist(),
        "mean": plain(mean_of_known(values)),
        "anomaly": plain(mean_of_known(anomalies)),
        "event_share": plain(mean_of_known(weather.events[days])),
        "quantiles": quantiles(values, QUANTILES).T.tolist(),
        "anomaly_quantiles": quantiles(anomalies, QUANTILES).T.tolist(),
    }
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return {place: Distribution(**row) for place, row in enumerate(rows) if row["days"]}


def _normals(weather: Weather, days: np.ndarray) -> list[dict[str, float]]:
    usual, of_year = weather.values - weather.anomalies, days % 10_000
    names = [f"{day // 100:02}-{day % 100:02}" for day in np.unique(of_year)]
    table = plain(np.array([mean_of_known(usual[of_year == day]) for day in np.unique(of_year)]).T)
    return [
        {day: normal for day, normal in zip(names, row, strict=True) if normal is not None} for row in table
    ]
