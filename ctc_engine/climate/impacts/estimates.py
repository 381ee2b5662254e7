"""An impact study's figures, as CF data by series and type."""

import numpy as np
import xarray as xr

from ctc_engine.climate.impacts import change, events, rain
from ctc_engine.climate.impacts.notes import notes
from ctc_engine.climate.impacts.sample import Sample, Weather
from ctc_engine.data import dates, impacts
from ctc_engine.errors import InputError
from ctc_engine.evaluation.significance import Shuffles
from ctc_engine.numerics import parallel, resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.contrasts import Design, Tally
from ctc_engine.specs.base import Period, Region
from ctc_engine.specs.impact import ImpactSummary

Figures = dict[str, np.ndarray]
"""Each is by series, or by type and series."""


@parallel.reproducible
def estimate(sample: Sample, extent: Region | None) -> xr.Dataset:
    periods = change.periods(sample)
    shuffles = Shuffles(sample.every_day.dates, sample.every_day.groups, sample.k)

    def of_strip(strip: slice) -> Figures:
        weather = sample.weather(strip)
        found = _amounts(sample, weather) | _anomalies(sample, weather, shuffles) | _events(sample, weather)
        if periods:
            found |= change.split(*(one.tallies(weather.anomalies, "year group")[0] for one in periods))
        return found

    strips = parallel.each(of_strip, sample.strips)
    found = {name: np.concatenate([one[name] for one in strips], axis=-1) for name in strips[0]}
    if not found["days"].any():
        raise InputError(
            "no_common_days",
            f"The weather is missing on all the days with a type, {dates.span(sample.typed.dates)}. "
            "Choose another region or other months.",
        )
    found |= {
        "significant": resampling.discoveries(found["anomaly_p"]),
        "risk_ratio_significant": resampling.discoveries(found["risk_ratio_p"]),
        "p_adjusted": resampling.adjusted(found["p"]),
    }
    if periods:
        found["total_significant"] = resampling.discoveries(found["total_p"])
    return impacts.labelled(found, sample.grid or sample.names, _summary(sample, extent, periods, found))


def _amounts(sample: Sample, weather: Weather) -> Figures:
    (by_year,) = sample.typed.tallies(weather.values, "year group")
    total, yearly = by_year.total(), by_year.counts.sum(axis=1)
    found = {
        "days": total.counts.astype(np.int32),
        "mean": total.mean,
        "day_share": ratio(total.counts, total.counts.sum(axis=0)),
        "years": np.round(resampling.effective(yearly)).astype(np.int32),
    }
    if sample.is_rain:
        found |= rain.shares(by_year) | {"break_year": rain.break_year(by_year, sample.typed.years.numbers)}
    return found


def _anomalies(sample: Sample, weather: Weather, shuffles: Shuffles) -> Figures:
    contrast, k = sample.every_day.contrast(weather.anomalies), sample.k
    anomaly, margin = contrast.difference[:k], (resampling.student(contrast.years - 1) * contrast.error)[:k]
    types = Tally(*(table[:k] for table in contrast.groups))
    explained = 1 - ratio(types.scatter.sum(axis=0), types.total().scatter)
    tested = resampling.are_enough(contrast.year_group.counts[:, :k].sum(axis=1)) & ~np.isnan(explained)
    tested &= np.count_nonzero(types.counts, axis=0) > 1
    return {
        "anomaly": anomaly,
        "anomaly_low": anomaly - margin,
        "anomaly_high": anomaly + margin,
        "anomaly_p": contrast.p[:k],
        "explained_variance": explained,
        "p": np.where(tested, shuffles.p(weather.anomalies), np.nan),
    }


def _events(sample: Sample, weather: Weather) -> Figures:
    every_day = sample.every_day
    by_type, by_month = sample.typed.tallies(weather.events, "year group", "year month")
    usual, by_year = every_day.tallies(weather.events, "month", "year group")
    normals = np.eye(12)[dates.months(every_day.dates) - 1], np.nan_to_num(usual.mean)
    excess = every_day.contrast(weather.events, normals)
    return events.risks(by_year, excess, sample.k, weather.threshold) | {
        "brier_skill": events.brier_skill(by_type, by_month, weather.threshold),
        "events": by_type.sums.sum(axis=(0, 1)).astype(np.int32),
        "threshold": weather.threshold,
    }


def _summary(sample: Sample, extent: Region | None, periods: list[Design], found: Figures) -> ImpactSummary:
    def spanned(days: np.ndarray) -> Period:
        return Period(start=dates.iso(days[0]), end=dates.iso(days[-1]))

    days = sample.typed.dates
    return ImpactSummary(
        quantity=sample.quantity.name,
        long_name=sample.quantity.long_name,
        units=sample.quantity.units,
        extent=extent,
        series=len(sample.names),
        days=len(days),
        years=round(float(resampling.effective(sample.typed.years.sizes))),
        **dict(spanned(days)),
        months=np.unique(dates.months(days)).tolist(),
        lag=sample.spec.lag,
        event=events.describe(sample.spec.event, sample.quantity),
        periods=[spanned(one.dates) for one in periods] or None,
        notes=notes(sample, periods, found),
    )
