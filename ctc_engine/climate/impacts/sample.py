"""The days and series of an impact study, and their weather a few series at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.climate.impacts import events
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.data.impacts import point_names
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.evaluation.separability import Surface
from ctc_engine.numerics import parallel
from ctc_engine.numerics.contrasts import Design
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.selection import select_points
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.impact import ImpactSpec

_VALUES_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Weather:
    """Days by series, NaN where a value is missing."""

    values: np.ndarray
    anomalies: np.ndarray
    """From the annual cycle, and zero over each calendar month."""
    events: np.ndarray
    """1 or 0."""
    threshold: np.ndarray
    """By series; NaN where it follows the time of year."""


class Sample:
    """The weather in the catalogue's span and months, dated by the day of the type that it follows.

    Days there without a type, as in a catalogue of chosen dates, still say what is usual.
    They are one more group of `every_day`, the last.
    """

    def __init__(self, catalogue: Catalogue, k: int, surface: Surface, spec: ImpactSpec) -> None:
        data = surface.data
        self.k, self.spec, self._calendar = k, spec, data.calendar
        self.quantity: Quantity = data.quantity
        self.training_days: list[int] = np.bincount(catalogue.types - 1, minlength=k).tolist()
        days = dates.shifted(data.dates, data.calendar, -spec.lag)
        ours, theirs = catalogue.days_in(days, data.calendar, surface.name)
        types = np.full(len(days), k)
        types[theirs] = catalogue.types[ours] - 1
        chosen = _in_months(days[theirs], spec.months)
        self.rows = np.flatnonzero(
            (days >= chosen[0]) & (days <= chosen[-1]) & np.isin(dates.months(days), dates.months(chosen))
        )
        days, types = days[self.rows], types[self.rows]
        self.every_day = Design(np.arange(len(days)), days, types, k + 1)
        self.typed = self.only(np.ones(len(days), bool))
        self._values, self._columns, self.grid, self.names = _series(surface)
        self.averaged = data if isinstance(data, Stations) and len(data.names) > len(self.names) else None
        """The stations, if the one series is their mean."""

    def only(self, kept: np.ndarray) -> Design:
        """Those of these days that have a type."""
        rows = np.flatnonzero(kept & (self.every_day.groups < self.k))
        return Design(rows, self.every_day.dates[rows], self.every_day.groups[rows], self.k)

    @property
    def is_rain(self) -> bool:
        return self.quantity.name == "precipitation"

    @property
    def strips(self) -> list[slice]:
        count = len(self.names)
        return parallel.blocks(count, max(min(_VALUES_AT_ONCE // len(self.rows), count // 4), 16))

    def weather(self, strip: slice) -> Weather:
        columns = self._columns[strip]
        if (np.diff(columns) == 1).all():  # Several times as fast as picking each value.
            values = self._values[self.rows, columns[0] : columns[-1] + 1]
        else:
            values = self._values[np.ix_(self.rows, columns)]
        values = np.ascontiguousarray(values, np.float32)
        anomalies = self._without_months(self._without_cycle(values))
        months = dates.months(self.every_day.dates)
        return Weather(
            values, anomalies, *events.find(self.spec.event, values, anomalies, months, self.quantity)
        )

    def _without_months(self, values: np.ndarray) -> np.ndarray:
        """Each value less the mean of its calendar month."""
        (months,) = self.every_day.tallies(values, "month")
        return values - months.mean.astype(np.float32)[dates.months(self.every_day.dates) - 1]

    def _without_cycle(self, values: np.ndarray) -> np.ndarray:
        # From its lowest value, a series keeps its digits in float32, and a constant one is exactly zero.
        lowest, (terms, weights) = np.fmin.reduce(values), self._cycle
        values = values - lowest
        coefficients = weights.T @ values
        anomalies = values - terms @ coefficients
        if (gappy := np.isnan(coefficients[0]) & ~np.isnan(lowest)).any():
            anomalies[:, gappy] = annual_cycle.anomalies(values[:, gappy], self._terms)
        return anomalies

    @cached_property
    def _terms(self) -> np.ndarray:
        return annual_cycle.terms(self.every_day.dates, self._calendar)

    @cached_property
    def _cycle(self) -> tuple[np.ndarray, np.ndarray]:
        return self._terms.astype(np.float32), annual_cycle.fitting(self._terms).astype(np.float32)


def _in_months(shared: np.ndarray, months: list[int] | None) -> np.ndarray:
    chosen = shared[np.isin(dates.months(shared), months)] if months else shared
    if not len(chosen):
        held = ", ".join(map(str, np.unique(dates.months(shared))))
        raise InputError(
            "empty_selection", f"No day in `months` has both a type and weather. Choose from months {held}."
        )
    return chosen


def _series(surface: Surface) -> tuple[np.ndarray, np.ndarray, Grid | None, list[str]]:
    """Days by columns, which columns to read, their grid if they are one, and their names."""
    data, by = surface.data, surface.spec.by
    if isinstance(data, Field) and by == "point":
        grid, points = select_points(data.grid, surface.spec.region, coarsen=1)
        return data.values, points.ravel(), grid, point_names(grid)
    if isinstance(data, Field) or by == "mean":
        ((name, values),) = surface.series.items()
        name = f"mean over {surface.extent}" if surface.extent else name
        return values[:, None], np.arange(1), None, [name]
    return data.values, np.arange(len(data.names)), None, list(data.names)
