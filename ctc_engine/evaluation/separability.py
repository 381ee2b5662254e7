"""How well the types separate the weather at the surface (China 3.5)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine import dates, parallel
from ctc_engine.catalogue import Catalogue
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.preparation import LEAST_COVER
from ctc_engine.selection import select_points
from ctc_engine.specs.base import Region
from ctc_engine.specs.evaluation import Box, Separability, Series, SurfaceSpec
from ctc_engine.stations import Stations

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
            return {f"mean over {grid.extent}": _box_mean(self.data.values, points.ravel(), grid.area)}
        self._require_few(grid.size, "Narrow its `region`.")
        names = [f"{lat:g}, {lon:g}" for lat in grid.lat for lon in (grid.lon + 180) % 360 - 180]
        return dict(zip(names, self.data.values[:, points.ravel()].T, strict=True))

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
    is_rain = data.quantity.name == "precipitation"
    series = [
        _series(name, catalogue.types[ours], days[theirs], is_rain) for name, days in surface.series.items()
    ]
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

    def sums(days: slice) -> np.ndarray:
        block = values[days][:, points]
        return np.array([np.nan_to_num(block) @ area, ~np.isnan(block) @ area])

    total, covered = np.hstack(parallel.each(sums, parallel.blocks(len(values), 128)))
    return total / np.where((covered > 0) & (covered >= LEAST_COVER * np.median(covered)), covered, np.nan)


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


def _series(name: str, types: np.ndarray, values: np.ndarray, is_rain: bool) -> Series:
    types, values = types[~np.isnan(values)], values[~np.isnan(values)].astype(np.float64)
    groups = {number: values[types == number] for number in np.unique(types).tolist()}
    explained = h = p = None
    if len(groups) > 1 and np.ptp(values) > 0:
        within = sum(len(group) * group.var() for group in groups.values())
        explained = 1 - within / (len(values) * values.var())
        h, p = scipy.stats.kruskal(*groups.values())
    boxes = [_box(number, group, is_rain) for number, group in groups.items()]
    return Series(
        name=name, days=len(values), explained_variance=explained, kruskal_h=h, kruskal_p=p, types=boxes
    )


def _box(number: int, values: np.ndarray, is_rain: bool) -> Box:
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
    )
