"""How well the types separate the weather at the surface (China 3.5)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.stats import kruskal

from ctc_engine import parallel
from ctc_engine.catalogue import Catalogue
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.preparation import LEAST_COVER
from ctc_engine.selection import select_points
from ctc_engine.specs.evaluation import Box, Separability, Series, SurfaceSpec

WET_DAY = 1.0
"""mm, the WMO's threshold."""
MAX_SERIES = 1000


@dataclass(frozen=True, eq=False)
class Surface:
    """A dataset of temperature, rain or anything else, and what results call it."""

    name: str
    data: Field
    spec: SurfaceSpec = field(default_factory=SurfaceSpec)

    @cached_property
    def series(self) -> dict[str, np.ndarray]:
        """By name, a value for each of the dataset's days, or NaN."""
        grid, points = select_points(self.data.grid, self.spec.region, coarsen=1)
        if self.spec.by != "point":
            return {f"mean over {grid.extent}": _box_mean(self.data.values, points.ravel(), grid.area)}
        if grid.size > MAX_SERIES:
            raise InputError(
                "too_many_series",
                f"`by: point` on {self.name} would give {grid.size} series, and the limit is {MAX_SERIES}. "
                "Narrow its `region`.",
            )
        names = [f"{lat:g}, {lon:g}" for lat in grid.lat for lon in (grid.lon + 180) % 360 - 180]
        return dict(zip(names, self.data.values[:, points.ravel()].T, strict=True))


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
        extent=select_points(data.grid, surface.spec.region, coarsen=1)[0].extent,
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


def _series(name: str, types: np.ndarray, values: np.ndarray, is_rain: bool) -> Series:
    types, values = types[~np.isnan(values)], values[~np.isnan(values)].astype(np.float64)
    groups = {number: values[types == number] for number in np.unique(types).tolist()}
    explained = h = p = None
    if len(groups) > 1 and np.ptp(values) > 0:
        explained = 1 - sum(len(group) * group.var() for group in groups.values()) / (
            len(values) * values.var()
        )
        h, p = kruskal(*groups.values())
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
