"""The days and points that a classification is trained on."""

from dataclasses import replace

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import parallel
from ctc_engine.numerics.kernels import frozen
from ctc_engine.numerics.parallel import kernel
from ctc_engine.specs.base import Period, Region
from ctc_engine.specs.classification import Selection


def select_days(field: Field, selection: Selection, period: Period | None, called: str) -> np.ndarray:
    """The field's dates that lie in the period and the selected months, thinned by `every`."""
    chosen = dates.within(field.dates, period)
    chosen &= np.isin(dates.months(field.dates), list(filter(selection.takes_month, range(1, 13))))
    if not chosen.any():
        raise InputError(
            "empty_selection",
            f"No day lies in both `{called}` and `selection.months`. The dataset runs from "
            f"{dates.span(field.dates)}; choose days within that.",
        )
    if selection.every > 1:
        numbers = dates.ordinals(field.dates, field.calendar)
        chosen &= ~selection.skips(numbers - numbers[chosen][0])
    return field.dates[chosen]


def listed(days: np.ndarray, selection: Selection) -> tuple[np.ndarray, list[str]]:
    """Those of the days that `dates` names, if it is set; and a note on any that it names in vain."""
    if not selection.dates:
        return days, []
    wanted = np.unique(list(map(dates.parse, selection.dates)))
    lacking = np.setdiff1d(wanted, days)
    if len(lacking) == len(wanted):
        raise InputError(
            "empty_selection",
            f"None of `selection.dates` ({dates.span(wanted)}) is among the selected days, "
            f"{dates.span(days)}.",
        )
    notes = [
        f"{len(lacking)} of the {len(wanted)} `selection.dates` are not among the dataset's selected days, "
        f"the first being {dates.iso(first)}."
        for first in lacking[:1]
    ]
    return days[np.isin(days, wanted)], notes


def select_points(grid: Grid, region: Region | None, coarsen: int) -> tuple[Grid, np.ndarray]:
    """The grid inside the region, less any last rows and columns that fill no block, and its points."""
    whole = grid, np.arange(len(grid.lat)), np.arange(len(grid.lon))
    inside, rows, columns = grid.crop(region) if region else whole
    height, width = (length // coarsen * coarsen for length in inside.shape)
    if not height or not width:
        raise InputError(
            "empty_selection",
            f"`selection.coarsen` of {coarsen} leaves nothing of {len(inside.lat)} x {len(inside.lon)} "
            "points. Lower it, or widen the region.",
        )
    points = rows[:height, None] * len(grid.lon) + columns[:width]
    return Grid(inside.lat[:height], inside.lon[:width]), points


def coarsened(grid: Grid, n: int) -> Grid:
    return Grid(grid.lat.reshape(-1, n).mean(axis=1), grid.lon.reshape(-1, n).mean(axis=1))


def extract(field: Field, days: np.ndarray, grid: Grid, points: np.ndarray, n: int) -> Field:
    """Means of n x n of these points, on at least these dates. The whole grid is not copied."""
    if n == 1 and np.array_equal(points.ravel(), np.arange(field.grid.size)):
        return replace(field, grid=grid)
    rows, grid = np.flatnonzero(np.isin(field.dates, days)), coarsened(grid, n)
    sources = points.reshape(grid.shape[0], n, grid.shape[1], n).swapaxes(1, 2).reshape(grid.size, n * n)
    sources, stored = np.ascontiguousarray(sources, np.uint32), frozen(field.values)
    values = np.empty((len(rows), grid.size), np.float32)
    parallel.each(
        lambda s: _block_means(stored, rows[s], sources, values[s]), parallel.blocks(len(rows), 512)
    )
    return replace(field, values=values, dates=field.dates[rows], grid=grid)


@kernel
def _block_means(values: np.ndarray, rows: np.ndarray, sources: np.ndarray, out: np.ndarray) -> None:
    for day in range(len(rows)):
        stored = values[rows[day]]
        for point in range(len(sources)):
            total = 0.0
            for member in range(sources.shape[1]):
                total += stored[sources[point, member]]
            out[day, point] = total / sources.shape[1]
