"""How well the types separate the weather at the surface (China 3.5)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.impacts import point_names
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.evaluation.significance import shuffled_p
from ctc_engine.numerics import parallel
from ctc_engine.numerics.kernels import frozen
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.preparation import LEAST_COVER
from ctc_engine.preprocessing.selection import select_points
from ctc_engine.specs.base import Region
from ctc_engine.specs.evaluation import Box, Separability, Series, SurfaceSpec
from ctc_engine.text.places import mean_key

WET_DAY = 1.0
"""mm, the WMO's threshold."""
MAX_SERIES = 1000
_LEAST_DAYS = 20
"""Of a calendar month, for a station to have a normal of its own in that month."""


@dataclass(frozen=True, eq=False)
class Surface:
    """A dataset of temperature, rain or anything else, and what results call it."""

    name: str
    data: Field | Stations
    spec: SurfaceSpec = field(default_factory=SurfaceSpec)

    def __post_init__(self) -> None:
        if isinstance(self.data, Stations) and self.spec.region:
            raise InputError(
                "not_for_tables",
                f"{self.name} is a table, whose series have no places. Leave out its `region`, "
                "and choose stations with `table.values` when it is read.",
            )

    @property
    def extent(self) -> Region | None:
        if isinstance(self.data, Field) and self.spec.region:
            return self.data.grid.crop(self.spec.region)[0].extent
        return self.data.extent

    @cached_property
    def series(self) -> dict[str, np.ndarray]:
        """By name, a value for each of the dataset's days, or NaN."""
        if isinstance(self.data, Stations):
            count = len(self.data.names)
            if self.spec.by == "mean" and count > 1:
                return {f"mean of {count} series": _station_mean(self.data)}
            self._require_few(count, "Set `by: mean`, or read fewer stations.")
            return self.data.series
        grid, points = select_points(self.data.grid, self.spec.region, coarsen=1)
        if self.spec.by != "point":
            return {mean_key(grid.extent): _box_mean(self.data.values, points.ravel(), grid.area)}
        self._require_few(grid.size, "Narrow its `region`.")
        return dict(zip(point_names(grid), self.data.values[:, points.ravel()].T, strict=True))

    @cached_property
    def anomalies(self) -> dict[str, np.ndarray]:
        """Each series less its own annual cycle, or for pressure its mean."""
        harmonics = annual_cycle.HARMONICS * annual_cycle.is_thermal(self.data.quantity)
        terms = annual_cycle.terms(self.data.dates, self.data.calendar, harmonics)
        found = annual_cycle.anomalies(np.column_stack(list(self.series.values())), terms)
        return dict(zip(self.series, found.T, strict=True))

    def _require_few(self, count: int, remedy: str) -> None:
        if count > MAX_SERIES:
            raise InputError(
                "too_many_series",
                f"`by: point` on {self.name} would give {count} series, and the limit is {MAX_SERIES}. "
                + remedy,
            )


def separability(catalogue: Catalogue, surface: Surface) -> Separability:
    data = surface.data
    ours, theirs = catalogue.days_in(data.dates, data.calendar, surface.name)
    series = [_series(catalogue, ours, surface, theirs, name) for name in surface.series]
    explained = [one.explained_variance for one in series if one.explained_variance is not None]
    return Separability(
        dataset=surface.name,
        quantity=data.quantity.name,
        units=data.quantity.units,
        extent=surface.extent,
        explained_variance=np.mean(explained) if explained else None,
        series=series,
    )


def _box_mean(values: np.ndarray, points: np.ndarray, area: np.ndarray) -> np.ndarray:
    """NaN on a day that lacks much of the area that a day usually has."""
    stored, sums = frozen(values), np.empty((len(values), 2))
    # A box is runs of neighbouring points, which are summed several times as fast as points that are picked.
    cuts = np.r_[0, np.flatnonzero(np.diff(points) != 1) + 1, len(points)]
    parallel.each(
        lambda days: _add_box(stored[days], points, cuts, area, sums[days]), parallel.blocks(len(values), 512)
    )
    total, covered = sums.T
    return total / np.where((covered > 0) & (covered >= LEAST_COVER * np.median(covered)), covered, np.nan)


@parallel.kernel
def _add_box(
    values: np.ndarray, points: np.ndarray, cuts: np.ndarray, area: np.ndarray, sums: np.ndarray
) -> None:
    for day in range(len(values)):
        total, covered = 0.0, 0.0
        for run in range(len(cuts) - 1):
            stored, weights = values[day, points[cuts[run]] :], area[cuts[run] : cuts[run + 1]]
            for place in range(len(weights)):
                value, weight = stored[place], weights[place]
                total += weight * (value if value == value else 0.0)
                covered += weight * (value == value)
        sums[day] = total, covered


def _station_mean(stations: Stations) -> np.ndarray:
    """The mean of all stations, where one that is absent departs from its normal as the others do.

    A plain mean would jump whenever a cold or a wet station fell silent. Amounts, such as rain or
    load, depart by a ratio, and anything else by a difference.
    """
    values = stations.values.astype(np.float64)
    by_ratio = stations.quantity.name != "temperature" and bool(np.nanmin(values) >= 0)
    overall, _ = _fit(values, np.nanmean(values, axis=0), by_ratio, least_days=1)
    mean, months = np.empty(len(values)), dates.months(stations.dates)
    for month in np.unique(months):
        normals, days = _fit(values[months == month], overall, by_ratio, _LEAST_DAYS)
        mean[months == month] = days * normals.mean() if by_ratio else days + normals.mean()
    return mean


def _fit(
    values: np.ndarray, normals: np.ndarray, by_ratio: bool, least_days: int
) -> tuple[np.ndarray, np.ndarray]:
    """Stations' normals and days' departures, each fitted to the other, as stations cover different years."""
    present = (~np.isnan(values)).astype(np.float64)
    by_day, by_station, days = np.nansum(values, axis=1), np.nansum(values, axis=0), present.sum(axis=0)

    def given(others: np.ndarray, totals: np.ndarray, mask: np.ndarray) -> np.ndarray:
        if by_ratio:
            return totals / np.maximum(mask @ others, 1e-30)
        return (totals - mask @ others) / np.maximum(mask.sum(axis=1), 1)

    for _ in range(100):
        fitted = given(given(normals, by_day, present), by_station, present.T)
        # A dry spell says nothing of a station's share of the rain.
        known = (days >= least_days) & ((by_station > 0) | (not by_ratio))
        normals, before = np.where(known, fitted, normals), normals
        if np.allclose(normals, before, rtol=1e-7):
            break
    return normals, given(normals, by_day, present)


def _series(
    catalogue: Catalogue, ours: np.ndarray, surface: Surface, theirs: np.ndarray, name: str
) -> Series:
    """`ours` and `theirs` are the rows of the days that both have."""
    known = ~np.isnan(surface.series[name])
    types, rows = catalogue.types[ours[known[theirs]]], theirs[known[theirs]]
    values, anomalies = surface.series[name][rows].astype(np.float64), surface.anomalies[name][rows]
    anomalies -= anomalies.mean() if len(rows) else 0
    groups = {number: types == number for number in np.unique(types).tolist()}

    def explained(series: np.ndarray) -> float:
        within = sum(days.sum() * series[days].var() for days in groups.values())
        return float(1 - within / (len(series) * series.var()))

    is_rain = surface.data.quantity.name == "precipitation"
    found = Series(
        name=name,
        days=len(rows),
        explained_variance=None,
        kruskal_h=None,
        kruskal_p=None,
        types=[_box(n, values[days], anomalies[days], is_rain) for n, days in groups.items()],
        anomalies=[_box(n, anomalies[days], anomalies[days], False) for n, days in groups.items()],
    )
    if len(groups) > 1 and np.ptp(values) > 0 and np.ptp(anomalies) > 0:
        found.explained_variance, found.raw_explained_variance = explained(anomalies), explained(values)
        found.kruskal_h = (len(rows) - 1) * explained(pd.Series(anomalies).rank().to_numpy())
        measured = surface.data.dates[known], surface.anomalies[name][known]
        found.kruskal_p = shuffled_p(catalogue.dates, catalogue.types, *measured)
    return found


def _box(number: int, values: np.ndarray, anomalies: np.ndarray, is_rain: bool) -> Box:
    minimum, q1, median, q3, maximum = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    reach = 1.5 * (q3 - q1)
    return Box(
        type=number,
        count=len(values),
        mean=values.mean(),
        minimum=minimum,
        whisker_low=values[values >= q1 - reach].min(initial=q1),
        q1=q1,
        median=median,
        q3=q3,
        whisker_high=values[values <= q3 + reach].max(initial=q3),
        maximum=maximum,
        # The margin keeps 1 mm wet after it has been through float32 and other units.
        wet_frequency=np.mean(values >= WET_DAY - 1e-5) if is_rain else None,
        anomaly=anomalies.mean(),
    )
