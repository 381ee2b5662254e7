"""Synthetic catalogues and maps with persistence and an annual cycle, in which the truth is known."""

import numpy as np
from scipy.signal import lfilter

from ctc_engine.climate.trends import Record, trends
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import Quantity

GRID = Grid(np.arange(40.0, 52, 4), np.arange(0.0, 16, 4))
_PATTERNS = np.random.default_rng(0).normal(size=(4, GRID.size)) * [[4], [3], [2], [1]]


def days_of(first, last, calendar="standard", months=range(1, 13)):
    start, end = dates.ordinals(np.array([first * 10_000 + 101, last * 10_000 + 10_101]), calendar)
    days = dates.from_ordinals(np.arange(start, end), calendar)
    return days[np.isin(dates.months(days), months)]


def chain(rng, days, k=5, *, favour=0.0, linger=0.0):
    """Each day a type is kept, or drawn afresh with chances that swing through the year, each in its phase.

    Over the record, type 1's chance rises by the factor exp(`favour`), and that of keeping by `linger`.
    """
    year, elapsed = dates.year_fraction(days, "standard"), np.linspace(-0.5, 0.5, len(days))
    logits = np.cos(2 * np.pi * (year[:, None] - np.arange(k) / k)) + np.linspace(0.4, -0.4, k)
    logits[:, 0] += favour * elapsed
    drawn = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1) + 1
    fresh = rng.random(len(days)) > 0.6 + 0.1 * np.cos(2 * np.pi * year) + linger * elapsed
    return drawn[np.maximum.accumulate(np.where(fresh, np.arange(len(days)), 0))]


def trends_of(days, types, calendar="standard", trained=None, period=None, **selection):
    spec = ClassificationSpec(method={"name": "kmeans", "k": 2}, selection=selection)
    record = Record(days, calendar, types, np.ones(len(days), bool) if trained is None else trained)
    return trends(record, spec, [f"Type {n}" for n in range(1, max(types) + 1)], period)


def weather(rng, days, calendar="standard", *, offset=0.0, memory=0.75, spread=1.0):
    """Red noise on four patterns. The first has an annual cycle, and `offset` shifts it."""
    scores = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(len(days), 4)), axis=0)
    scores[:, 0] = (
        spread * scores[:, 0] + offset + 0.7 * np.cos(2 * np.pi * dates.year_fraction(days, calendar))
    )
    values = (1013 + scores @ _PATTERNS).astype("f4")
    return Field(values, days, calendar, GRID, Quantity(name="sea_level_pressure", units="hPa"), "psl")
