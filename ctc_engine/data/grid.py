"""A latitude-longitude grid, and the boxes cut from it."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.specs.base import Region

TOLERANCE = 1e-3
"""Degrees within which two coordinates are one: float32 and GRIB 1 keep no more."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Points run west to east within rows that run south to north.

    Longitudes start in [-180, 180) and rise without a break, so they pass 180 across the date line.
    """

    lat: np.ndarray
    lon: np.ndarray

    @classmethod
    def arrange(cls, lat: np.ndarray, lon: np.ndarray) -> tuple["Grid", np.ndarray, np.ndarray]:
        """The grid of axes stored in any order, and the indices of its rows and columns in them.

        A column that comes round again, as 360 does after 0, is taken once.
        """
        rows = np.argsort(lat)
        wrapped = (lon + 180 + TOLERANCE) % 360 - 180 - TOLERANCE
        columns = np.argsort(wrapped.round(3), kind="stable")
        columns = columns[np.diff(wrapped[columns], prepend=-np.inf) > TOLERANCE]
        # A regional grid begins after its widest gap, which may be anywhere; a global one at -180.
        gaps = np.diff(wrapped[columns], prepend=wrapped[columns[-1]] - 360)
        if gaps.max() > 1.5 * gaps[0]:
            columns = np.roll(columns, -gaps.argmax())
        west = wrapped[columns[0]]
        return cls(lat[rows].round(6), np.round(west + (wrapped[columns] - west) % 360, 6)), rows, columns

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.lat), len(self.lon)

    @property
    def size(self) -> int:
        return len(self.lat) * len(self.lon)

    @property
    def extent(self) -> Region:
        east = self.lon[-1] - 360 if self.lon[-1] > 360 else self.lon[-1]
        return Region(south=self.lat[0], north=self.lat[-1], west=self.lon[0], east=east)

    @property
    def is_cyclic(self) -> bool:
        """Whether the longitudes go round the globe."""
        return len(self.lon) > 1 and self.lon[0] + 360 - self.lon[-1] < 1.5 * _step(self.lon)

    @property
    def area(self) -> np.ndarray:
        """Each point's relative area."""
        return np.repeat(np.cos(np.radians(self.lat)), len(self.lon))

    @property
    def coordinates(self) -> dict[str, tuple[str, np.ndarray, dict[str, str]]]:
        """Each axis's dimension, values and CF attributes, as xarray takes them."""
        return {
            "lat": ("lat", self.lat, {"standard_name": "latitude", "units": "degrees_north"}),
            "lon": ("lon", self.lon, {"standard_name": "longitude", "units": "degrees_east"}),
        }

    def matches(self, other: "Grid") -> bool:
        return self.shape == other.shape and all(
            np.allclose(mine, theirs, rtol=0, atol=TOLERANCE)
            for mine, theirs in [(self.lat, other.lat), (self.lon, other.lon)]
        )

    def crop(self, region: Region) -> tuple["Grid", np.ndarray, np.ndarray]:
        """The grid inside a box, and the indices of its rows and columns in this one.

        A box is refused if it would hold more points were the grid to go on.
        """
        rows = np.flatnonzero((self.lat >= region.south - TOLERANCE) & (self.lat <= region.north + TOLERANCE))
        eastward = (self.lon - region.west + TOLERANCE) % 360 - TOLERANCE
        columns = np.flatnonzero(eastward <= region.width + TOLERANCE)
        columns = columns[np.argsort(eastward[columns])]
        if not (
            _fills(self.lat[rows], region.south, region.north, _step(self.lat))
            and _fills(eastward[columns], 0, region.width, _step(self.lon), self.is_cyclic)
        ):
            raise InputError(
                "region_outside_grid",
                f"The grid has no points for all or part of the region ({region}). "
                f"It covers {self.extent}. Choose a `region` within that.",
            )
        lon = self.lon[columns]
        first = (lon[0] + 180) % 360 - 180
        return Grid(self.lat[rows], np.round(first + (lon - lon[0]) % 360, 6)), rows, columns


def _step(axis: np.ndarray) -> float:
    return float(np.diff(axis).max(initial=2 * TOLERANCE))


def _fills(inside: np.ndarray, low: float, high: float, step: float, endless: bool = False) -> bool:
    """Whether points this far apart leave no room for another between `low` and `high`."""
    if endless or not len(inside):
        return len(inside) > 0
    margin = max(inside[0] - low, high - inside[-1])
    return margin < step - TOLERANCE and _step(inside) <= step + TOLERANCE
