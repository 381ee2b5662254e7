"""From degrees to the page. Polar stereographic is Lambert's conformal conic with the cone laid flat."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ctc_engine.plots.elements.style import unavailable
from ctc_engine.specs.style import ProjectionName

_MOST_STRETCH = 1.5
"""Of an equirectangular map's poleward edge, against its other edge."""


@dataclass(frozen=True)
class Projection:
    cone: float = 0
    """Degrees on the page for one of longitude; negative in the south. At 0, the map is equirectangular."""
    meridian: float = 0
    """The longitude that stands upright."""

    @classmethod
    def of(cls, name: ProjectionName, west: float, east: float, south: float, north: float) -> Self:
        middle, width = (south + north) / 2, east - west
        near, far = (south, north) if middle >= 0 else (-north, -south)
        if name == "auto":
            stretched = np.cos(np.radians(max(near, 0))) > _MOST_STRETCH * np.cos(np.radians(far))
            polar = width > 180 or abs(middle) >= 70
            name = "equirectangular" if near < -10 or not stretched else "polar" if polar else "conic"
        if name == "equirectangular":
            return cls()
        if near < -30 or (name == "conic" and abs(middle) < 1):
            raise unavailable(
                f"A {name} map needs a domain that lies mostly on one side of the equator, and within 30° of "
                "it on the other. Set `projection` to `equirectangular`."
            )
        cone = np.copysign(1, middle) if name == "polar" else np.sin(np.radians(middle))
        return cls(cone, 0 if name == "polar" and width >= 360 else (west + east) / 2)

    def __call__(self, lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
        """x and y, stacked."""
        lon, lat = np.broadcast_arrays(lon, lat)
        if not self.cone:
            return np.array([lon, lat], float)
        side = np.sign(self.cone)
        radius = np.tan(np.radians(np.clip(90 - side * lat, 0, 179)) / 2) ** abs(self.cone)
        angle = np.radians(lon - self.meridian) * abs(self.cone)
        return np.array([radius * np.sin(angle), -side * radius * np.cos(angle)])

    def inverse(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Longitudes and latitudes. The latitude is NaN in the gap where the cone was cut open."""
        if not self.cone:
            return x, y
        side = np.sign(self.cone)
        turn = np.degrees(np.arctan2(x, -side * y)) / abs(self.cone)
        lat = side * (90 - 2 * np.degrees(np.arctan(np.hypot(x, y) ** (1 / abs(self.cone)))))
        return self.meridian + turn, np.where(np.abs(turn) <= 180, lat, np.nan)
