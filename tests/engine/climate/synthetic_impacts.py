"""Synthetic types and weather whose true figures are known. Run it for the long form of the calibration."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from ctc_engine.climate.impacts.estimates import estimate
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.impact import ImpactSpec
from tests.engine.fields import catalogue_of

QUANTITIES = {
    "temperature": Quantity(name="temperature", units="degC"),
    "rain": Quantity(name="precipitation", units="mm/day"),
}
K = 6


def days_of(years):
    time = pd.date_range("1981-01-01", f"{1980 + years}-12-31")
    return (time.year * 10_000 + time.month * 100 + time.day).to_numpy("i4"), np.cos(
        2 * np.pi * time.day_of_year.to_numpy() / 365.25
    )[:, None]


def red(rng, memory, *shape):
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(shape), axis=0)


def types_of(rng, years):
    """They last for days. The first two keep to winter and summer, and the last is rare."""
    days, winter = days_of(years)
    scores = red(rng, 0.75, len(days), K) + winter * [1, -1, 0.3, 0, 0, 0] + [0, 0, 0, 0.3, 0, -0.6]
    return catalogue_of(scores.argmax(axis=1) + 1, days)


def weather_of(rng, years, kind, series, effect=0.0):
    """Independent series, with memories of days and of months. `effect` shifts what drives them, by day."""
    days, winter = days_of(years)
    memory = 0.8 if kind == "temperature" else 0.5
    driver = 0.97 * red(rng, memory, len(days), series) + 0.24 * red(rng, 0.98, len(days), series) + effect
    if kind == "temperature":
        values = 14 - 9 * winter + (3 + winter) * driver
    else:  # Wet on about a day in three, more often in winter, with a long tail.
        values = np.maximum(driver - 0.5 + 0.4 * winter, 0) ** 1.3 * rng.gamma(2, 4, driver.shape)
    grid = Grid(np.array([40.0]), np.arange(series) * 0.1)
    return Field(np.ascontiguousarray(values, "f4"), days, "standard", grid, QUANTITIES[kind], kind)


def impact_of(catalogue, data, k=K, **fields):
    spec = ImpactSpec(**{"by": "point"} | fields)
    return ImpactFigures(estimate(Sample(catalogue, k, Surface("weather", data, spec), spec), None))


def halves(years):
    return [{"end": f"{1980 + years // 2}-12-31"}, {"start": f"{1981 + years // 2}-01-01"}]


def rates(kind, years, catalogues, series, planted=False, **fields):
    """Rejections and coverage by type, over fresh types and weather.

    The truth is the mean of all the estimates, where no theory gives it.
    """
    rng, effects = np.random.default_rng(years), np.array([0.5, 0, -0.5, 0, 0, 0.5]) * planted
    found = []
    for _ in range(catalogues):
        catalogue = types_of(rng, years)
        weather = weather_of(rng, years, kind, series, effects[catalogue.types - 1, None])
        found.append(impact_of(catalogue, weather, periods=halves(years), **fields).arrays)
    every = {name: np.concatenate([one[name].values for one in found], -1).squeeze(-2) for name in found[0]}
    null = {} if planted else {"anomaly": 0, "risk_ratio": 1, "total": 0, "frequency": 0, "within": 0}
    shares = {name: np.mean(every[name] <= 0.05, axis=-1) for name in ("p", "anomaly_p", "risk_ratio_p")}
    if "total_p" in every and not np.isnan(every["total_p"]).all():
        shares["total_p"] = np.mean(every["total_p"] <= 0.05)
    if kind == "rain" and "event" not in fields:
        del every["event_share_low"]  # It is that of each record's own threshold, and so has no one truth.
    for name in (name.removesuffix("_low") for name in every if name.endswith("_low")):
        truth = null.get(name, np.nanmean(every[name], axis=-1, keepdims=True))
        low, high = every[f"{name}_low"], every[f"{name}_high"]
        if (given := ~np.isnan(low)).any():
            shares[name] = ((low <= truth) & (truth <= high)).sum(axis=-1) / np.maximum(given.sum(axis=-1), 1)
    for name in "significant", "risk_ratio_significant":
        shares[f"tables with any {name}"] = np.mean([one[name].any() for one in found])
    return shares


if __name__ == "__main__":
    for kind in QUANTITIES:
        for years in 10, 30:
            for planted in False, True:
                print(f"\n{kind}, {years} years, {'planted effects' if planted else 'no effect'}")
                for name, share in rates(kind, years, 60, 40, planted).items():
                    print(f"  {name:40}", np.round(100 * share, 1))
        # All series of a catalogue share its change in frequencies, so this takes many catalogues.
        for planted in False, True:
            share = rates(kind, 30, 300, 4, planted)["frequency"]
            print(f"\n{kind}, `frequency` over 300 catalogues, planted: {planted}", np.round(100 * share, 1))
