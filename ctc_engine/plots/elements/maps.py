"""A sheet of maps of one grid: shading, labelled contours and stippling."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from scipy.ndimage import zoom

from ctc_engine.data.grid import Grid
from ctc_engine.plots.elements.basemap import Basemap
from ctc_engine.plots.elements.shading import Shading
from ctc_engine.plots.elements.sheet import DPI, across, cells, inches, sheet, title

_GAP = 0.14, 0.32
_NO_DATA = "0.85"
_BETWEEN_DOTS = 0.075
"""Inches."""


class Atlas:
    def __init__(self, grid: Grid, count: int, *, lattice: np.ndarray | None = None, run: int = 1) -> None:
        """Unless the style sets the layout, maps take a `lattice`'s places, or fill rows in runs of `run`."""
        self._grid = grid
        lat, lon, _ = self._closed(np.zeros(grid.shape))
        self.basemap = Basemap.of(lon[0], lon[-1], lat[0], lat[-1])
        usual, shape = 0 if lattice is not None else self._columns(count, run), self.basemap.size(1, 1)
        columns = across(count, usual, narrow=1 if shape[0] > 2 * shape[1] and count <= 12 else 2)
        places = lattice if lattice is not None and not columns else cells(count, columns)
        width = max(10 / (places[:, 0].max() + 1) - _GAP[0], 1.5) if count > 1 else 8
        self.figure, self.panels = sheet(
            places, self.basemap.size(width, min(1.3 * width, 6)), _GAP, rigid=True
        )
        self._width = inches(self.panels[0])[0]
        for axes, (x, y) in zip(self.panels, places, strict=True):
            lowest = not ((places[:, 1] > y) & (np.abs(places[:, 0] - x) < 1)).any()
            self.basemap.draw(axes, latitudes=bool(x < 1), longitudes=lowest, ground=_NO_DATA)

    def title(self, axes: Axes, text: str, note: str = "", colour: str = "black") -> None:
        size = float(np.clip(5 * self._width, 8, 10 if len(self.panels) > 1 else 13))
        title(axes, text, note, size, colour)

    def shade(self, axes: Axes, values: np.ndarray, shading: Shading) -> None:
        """`values` are by latitude and longitude. Where they are NaN, the map stays grey."""
        if np.isfinite(values).any():
            axes.contourf(*self._drawable(values), shading.edges, colors=shading.colours, extend="both")

    def contour(self, axes: Axes, values: np.ndarray, levels: np.ndarray) -> None:
        look = {"colors": "k", "linewidths": 0.45 + self._width / 16}
        _label(axes, axes.contour(*self._drawable(values), levels, **look))

    def stipple(self, axes: Axes, marked: np.ndarray) -> None:
        """Dots that are evenly spread on the page, wherever the nearest grid point is marked."""
        lat, lon, marked = self._closed(marked)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        columns, rows = np.ceil(inches(axes) / _BETWEEN_DOTS).astype(int)
        i, j = np.meshgrid(np.arange(columns), np.arange(rows))
        x = left + (right - left) * (i + 0.25 + j % 2 / 2) / columns
        y = bottom + (top - bottom) * (j + 0.5) / rows
        east, north = self.basemap.project.inverse(x, y)
        east = lon[0] + (east - lon[0]) % 360
        inside = (east <= lon[-1]) & (north >= lat[0]) & (north <= lat[-1])
        on = inside & marked[_nearest(lat, north), _nearest(lon, east)].astype(bool)
        axes.plot(x[on], y[on], "o", color="0.1", markersize=1.1, markeredgewidth=0, gid="stippling")

    def _columns(self, count: int, run: int) -> int:
        width, height = self.basemap.size(1, 1)
        columns = np.arange(2, count + 1, run) if count > 1 else np.array([1])
        rows = np.ceil(count / columns)
        # The sheet should be about square, with few empty places.
        faults = np.abs(np.log(rows * height / (columns * width))) + 2 * (rows * columns - count) / count
        return int(columns[faults.argmin()])

    def _closed(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Latitudes, longitudes and values that close round the globe, and have some width."""
        lat, lon = self._grid.lat, self._grid.lon
        if self._grid.is_cyclic:
            lon, values = np.append(lon, lon[0] + 360), np.hstack([values, values[:, :1]])
        if len(lat) == 1:
            lat, values = np.clip(lat + np.array([-1, 1]), -90, 90), values.repeat(2, axis=0)
        if len(lon) == 1:
            lon, values = lon + np.array([-1, 1]), values.repeat(2, axis=1)
        return lat, lon, values

    def _drawable(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """x, y and values that contour well."""
        lat, lon, values = self._closed(values)
        # Detail that a map this wide cannot show only makes contouring slow.
        most = int(45 * self._width * (3 if self.basemap.is_ring else 1))
        rows, columns = (np.linspace(0, n - 1, min(n, most)).round().astype(int) for n in values.shape)
        lat, lon, values = lat[rows], lon[columns], values[np.ix_(rows, columns)]
        if (factor := (180 if self.basemap.is_ring else 90) // max(self._grid.shape)) >= 2:
            lat, lon = (zoom(axis.astype(float), factor, order=1, mode="nearest") for axis in (lat, lon))
            # A spline would carry one masked point across the whole map. Nor may it pass the true extremes.
            smooth = zoom(values, factor, order=1 if np.isnan(values).any() else 3, mode="nearest")
            values = smooth.clip(np.nanmin(values), np.nanmax(values))
        x, y = self.basemap.project(lon, lat[:, None])
        return x, y, values


def _nearest(axis: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.searchsorted((axis[1:] + axis[:-1]) / 2, places)


def _label(axes: Axes, lines: ContourSet) -> None:
    """Label each line where it is clear of the frame and of other labels, as `clabel` alone does not."""
    size = float(np.clip(4.8 + 0.9 * inches(axes)[0], 6.5, 10))
    clearance = 1.7 * size * DPI / 72
    written = [text.get_window_extent().corners().mean(axis=0) for text in axes.texts if not text.get_gid()]
    taken = np.reshape(written, (-1, 2))
    for level, pieces in zip(np.asarray(lines.levels), lines.allsegs, strict=True):
        before = len(taken)
        for line in (axes.transData.transform(line) for line in pieces if len(line) > 1):
            if np.ptp(line, axis=0).max() < 2.5 * clearance:
                continue
            from_frame = np.minimum(line - axes.bbox.min, axes.bbox.max - line).min(axis=1)
            if (line[0] != line[-1]).any():  # It ends on the frame, which may be curved.
                from_ends = np.linalg.norm(line[:, None] - line[[0, -1]], axis=2).min(axis=1)
                from_frame = np.minimum(from_frame, from_ends / 1.2)
            from_labels = np.linalg.norm(line[:, None] - taken, axis=2).min(axis=1, initial=np.inf) / 2
            room = np.minimum(from_frame, from_labels)
            if room.max() > clearance:
                taken = np.vstack([taken, line[np.minimum(room, 1.5 * clearance).argmax()]])
        if len(taken) > before:
            # Level by level, or `clabel` would search every line of the map for each label.
            places = axes.transData.inverted().transform(taken[before:])
            lines.clabel([level], manual=places, fmt="%g", fontsize=size, inline_spacing=3)
