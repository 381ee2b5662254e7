"""The frame of a map: its outline, coasts and coordinates."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from ctc_engine.data import coastlines
from ctc_engine.plots.elements.projections import Projection
from ctc_engine.plots.elements.sheet import Size, inches
from ctc_engine.plots.elements.style import chosen
from ctc_engine.specs.degrees import latitude, longitude

_HEADROOM = 0.17
"""Inches for longitudes along the top."""


@dataclass(frozen=True)
class Basemap:
    west: float
    east: float
    """Above 180 if the map crosses the date line."""
    south: float
    north: float
    project: Projection = field(default_factory=Projection)
    """Whatever is drawn on the map must go through it."""

    @classmethod
    def of(cls, west: float, east: float, south: float, north: float) -> Self:
        """In the projection that the style names, or that suits the box."""
        return cls(west, east, south, north, Projection.of(chosen("projection"), west, east, south, north))

    def size(self, width: float, height: float) -> Size:
        """The largest that fits. An equirectangular sliver is stretched until it can be read."""
        across, up = np.ptp(self._outline, axis=0)
        if not self.project.cone:
            across *= np.cos(np.radians((self.south + self.north) / 2))
        shape = np.clip(up / across + self._headroom / width, 0.2, 2)
        return min(width, height / shape), min(height, width * shape)

    def outline(self, west: float, east: float, south: float, north: float) -> np.ndarray:
        """The corners of a box, with points enough along its parallels for them to curve."""
        lon = np.linspace(west, east, 181 if self.project.cone else 2)
        return np.hstack([self.project(lon, south), self.project(lon[::-1], north)]).T

    def draw(
        self, axes: Axes, *, latitudes: bool = True, longitudes: bool = True, ground: str = "white"
    ) -> None:
        """`ground` is the colour of what is left unshaded."""
        width, height = inches(axes)
        size = 8 if width < 4 else 10
        (coasts,) = axes.plot(*self._coasts, color="0.4", linewidth=0.5 if width < 4 else 0.7, zorder=1.5)
        if self.project.cone:
            coasts.set_clip_path(self._curved_frame(axes, ground))
            self._graticule(axes, latitudes, longitudes, size - 1)
            return
        # A longitude at the very edge would run into the next map's.
        edge = 0.2 * (self.east - self.west) / width
        lon = _ticks(self.west + edge, self.east - edge, width / 0.6) if longitudes else []
        lat = _ticks(self.south, self.north, height / 0.35) if latitudes else []
        axes.set_xticks(lon, list(map(longitude, lon)), fontsize=size)
        axes.set_yticks(lat, list(map(latitude, lat)), fontsize=size)
        axes.tick_params(length=2, pad=2)
        axes.set(xlim=(self.west, self.east), ylim=(self.south, self.north), facecolor=ground)

    def _curved_frame(self, axes: Axes, ground: str) -> Polygon:
        low, high, room = self._outline.min(axis=0), self._outline.max(axis=0), inches(axes)
        scale = ((high - low) / (room - [0.02, 0.02 + self._headroom])).max()
        middle = (low + high + [0, self._headroom * scale]) / 2
        x, y = np.column_stack([middle - room * scale / 2, middle + room * scale / 2])
        axes.set(xlim=x, ylim=y, xticks=[], yticks=[])
        axes.set_axis_off()
        # A ring has no edge where its ends meet.
        edges = np.split(self._outline, 2) if self.is_ring else [self._outline[[*range(362), 0]]]
        axes.add_collection(LineCollection(edges, colors="black", linewidths=0.8, zorder=2.5))
        frame = Polygon(self._outline, facecolor=ground, linewidth=0, zorder=0)
        axes.add_artist(frame)  # `add_patch` would search each of its 362 edges for the data's limits.
        return frame

    def _graticule(self, axes: Axes, latitudes: bool, longitudes: bool, size: float) -> None:
        width, height = inches(axes)
        lon = _ticks(self.west, self.east, width / 0.5)
        lat = [one for one in _ticks(self.south, self.north, height / 0.45) if abs(one) < 90]
        if self.is_ring:
            lon, lat = list(range(-180, 180, 45)), [one for one in lat if self.south < one < self.north]
            lat = lat[1::2] if width < 4 and len(lat) > 2 else lat
        along = np.linspace(self.west, self.east, 181)
        lines = [self.project(one, [self.south, self.north]).T for one in lon]
        lines += [self.project(along, one).T for one in lat]
        axes.add_collection(LineCollection(lines, colors="0.3", linewidths=0.3, alpha=0.4, zorder=1.4))

        # Only a panel at the sheet's edge has room for labels outside its own box.
        free = Bbox([[-latitudes, -longitudes], [width + 0.05, height + 0.02]])
        northern = self.project.cone > 0
        edge, inward = (self.north, -0.01) if self._headroom and not northern else (self.south, 0.01)
        labels = [(longitude(one), (one, edge), (one, edge + inward)) for one in lon if longitudes]
        side = self.project.meridian + (180 if northern else 0) if self.is_ring else self.west
        labels += [(latitude(one), (side, one), (side + 0.01, one)) for one in lat if latitudes]
        taken: list[Bbox] = []
        to_inches = axes.transData + axes.transAxes.inverted()
        for text, place, inside in labels:
            at = self.project(*place)
            outward = (at - self.project(*inside)) / np.linalg.norm(at - self.project(*inside))
            half = np.array([0.33 * len(text), 0.55]) * size / 72
            shift = outward * (np.abs(outward) @ half + 0.03)
            middle = to_inches.transform(at) * (width, height) + shift
            box = Bbox([middle - half, middle + half])
            if free.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box.padded(0.01))
                label = axes.annotate(text, tuple(at), tuple(72 * shift), textcoords="offset points")
                label.set(size=size, ha="center", va="center_baseline", annotation_clip=False)

    @property
    def is_ring(self) -> bool:
        return abs(self.project.cone) * (self.east - self.west) >= 360

    @property
    def _headroom(self) -> float:
        """Longitudes run all round a ring, and along the top if the southern edge is too short for them."""
        south, north = self.project(self.project.meridian, [self.south, self.north])[1]
        return _HEADROOM * bool(self.is_ring or (self.project.cone < 0 and south < 0.35 * north))

    @cached_property
    def _outline(self) -> np.ndarray:
        return self.outline(self.west, self.east, self.south, self.north)

    @cached_property
    def _coasts(self) -> np.ndarray:
        return self.project(*coastlines.within(self.west, self.east, self.south, self.north).T)


def _ticks(low: float, high: float, room: float) -> list[float]:
    steps = [1, 2, 3, 6, 9, 10] if high - low > 100 else [1, 2, 5, 10]
    ticks = MaxNLocator(int(np.clip(room, 2, 8)), steps=steps).tick_values(low, high)
    return [tick for tick in ticks if low <= tick <= high]
