"""The regular grid that stands in for a stored one."""

import numpy as np

from ctc_engine.data.grid import TOLERANCE, Grid
from ctc_engine.readers.refusals import require_within
from ctc_engine.readers.regrid import stencils
from ctc_engine.specs.base import Region
from ctc_engine.specs.dataset import Limits

_PLANNING_BYTES = 256
"""About what it takes, for each point, to work out the weights onto a grid."""

_ROUND_STEPS = np.outer([0.01, 0.1, 1], [1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10]).ravel()
"""Degrees. Each divides 360."""


def like(lat: np.ndarray, lon: np.ndarray) -> float:
    """The round step nearest to the usual distance between these points, given as two-dimensional arrays."""
    if len(lat) == 1:
        usual = np.median(np.diff(stencils.parallels_of(lat)[0]))
    else:
        nodes = stencils.on_sphere(lat, lon)
        chords = [np.median(np.linalg.norm(np.diff(nodes, axis=axis), axis=2)) for axis in (0, 1)]
        usual = np.degrees(np.mean(chords))
    return float(_ROUND_STEPS[np.abs(_ROUND_STEPS - usual).argmin()].round(6))


def extent(lat: np.ndarray, lon: np.ndarray) -> Region:
    """The box around these points."""
    around = np.unique((lon + 180) % 360 - 180)
    gaps = np.diff(around, prepend=around[-1] - 360)
    widest = gaps.argmax()
    circles = len(gaps) > 2 and gaps[widest] < min(1.5 * np.partition(gaps, -2)[-2], 90)
    west, east = (-180, 180) if circles else (around[widest], around[widest - 1])
    return Region(south=lat.min(), north=lat.max(), west=west, east=east)


def grid_over(region: Region, step: float, limits: Limits) -> Grid:
    """The multiples of `step` within a box, so that any two such grids share their points."""
    west = (region.west + 180) % 360 - 180
    east = west + min(region.width, 360 - step / 2)
    lat, lon = (
        (np.arange(np.ceil((low - TOLERANCE) / step), (high + TOLERANCE) // step + 1) * step).round(6)
        for low, high in [(region.south, region.north), (west, east)]
    )
    require_within(limits, "max_points", len(lat) * len(lon), "At this `resolution`, a map has {} points")
    limits.charge(0, _PLANNING_BYTES * len(lat) * len(lon), records=0)
    return Grid(lat, lon - 360 * (lon[:1] >= 180).sum())
