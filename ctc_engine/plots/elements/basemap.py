"""The frame of a map: equirectangular, and true to scale at its middle latitude."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ctc_engine.plots.elements import coastlines
from ctc_engine.plots.elements.sheet import Size, inches


@dataclass(frozen=True)
class Basemap:
    west: float
    east: float
    """Above 180 if the map crosses the date line."""
    south: float
    north: float

    def size(self, width: float, height: float) -> Size:
        """The largest that fits. A sliver of a map is stretched until it can be read."""
        across = (self.east - self.west) * np.cos(np.radians((self.south + self.north) / 2))
        shape = np.clip((self.north - self.south) / across, 0.2, 2)
        return min(width, height / shape), min(height, width * shape)

    def draw(self, axes: Axes, *, latitudes: bool = True, longitudes: bool = True) -> None:
        width, height = inches(axes)
        size = 8 if width < 4 else 10
        axes.plot(*self._coasts.T, color="0.4", linewidth=0.5 if width < 4 else 0.7, zorder=1.5)
        # A longitude at the very edge would run into the next map's.
        edge = 0.2 * (self.east - self.west) / width
        lon = _ticks(self.west + edge, self.east - edge, width / 0.6) if longitudes else []
        lat = _ticks(self.south, self.north, height / 0.35) if latitudes else []
        axes.set_xticks(lon, list(map(longitude, lon)), fontsize=size)
        axes.set_yticks(lat, list(map(latitude, lat)), fontsize=size)
        axes.tick_params(length=2, pad=2)
        axes.set(xlim=(self.west, self.east), ylim=(self.south, self.north))

    @cached_property
    def _coasts(self) -> np.ndarray:
        return coastlines.within(self.west, self.east, self.south, self.north)


def latitude(value: float) -> str:
    return _degrees(value, "SN")


def longitude(value: float) -> str:
    return _degrees((value + 180) % 360 - 180, "WE")


def _ticks(low: float, high: float, room: float) -> list[float]:
    steps = [1, 2, 3, 6, 9, 10] if high - low > 100 else [1, 2, 5, 10]
    ticks = MaxNLocator(int(np.clip(room, 2, 8)), steps=steps).tick_values(low, high)
    return [tick for tick in ticks if low <= tick <= high]


def _degrees(value: float, sides: str) -> str:
    value = round(value, 2)
    return f"{abs(value):g}°{sides[int(value > 0)] if value % 180 else ''}"
