"""The types' maps (Europe's Figures 1 and 3)."""

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import zoom

from ctc_engine.classification.classification import Classification
from ctc_engine.data.grid import Grid
from ctc_engine.methods.clustering.som import positions
from ctc_engine.plots.elements.basemap import Basemap
from ctc_engine.plots.elements.sheet import DPI, cells, colour_bar, inches, literal, sheet, title, unavailable
from ctc_engine.specs.methods import Som

_GAP = 0.14, 0.32
_NO_DATA = "0.88"


def composites(classification: Classification, only: int | None, maps: xr.Dataset | None = None) -> Figure:
    """All share one scale and one contour interval, as does a type drawn alone.

    `maps` are another field's composites, to draw in place of the classification's own.
    """
    types, maps = classification.types, maps or classification.composites()
    if only is not None and not 1 <= only <= len(types):
        raise unavailable(f"There is no type {only}. The types run from 1 to {len(types)}.")
    shown = types if only is None else [types[only - 1]]
    grid = Grid(maps["lat"].values, maps["lon"].values)
    mean, anomaly = maps["mean"].values, maps["anomaly"].values
    lat, lon, _ = _drawable(grid, mean[0], width=1)
    basemap = Basemap(lon[0], lon[-1], lat[0], lat[-1])
    places = _places(classification, basemap) if only is None else cells(1, 1)
    width = max(10 / (places[:, 0].max() + 1) - _GAP[0], 1.5) if only is None else 8
    figure, panels = sheet(places, basemap.size(width, min(1.3 * width, 6)), _GAP)

    shading, bands = _shading(anomaly, "BrBG" if maps["mean"].units == "mm/day" else "RdBu_r")
    isobars = _isobars(mean[maps["days"].values > 0], 10 if len(types) > 20 else 14)
    for info, axes, (across, down) in zip(shown, panels, places, strict=True):
        lowest = not ((places[:, 1] > down) & (np.abs(places[:, 0] - across) < 1)).any()
        basemap.draw(axes, latitudes=across < 1, longitudes=lowest)
        axes.set_facecolor(_NO_DATA)
        frequency = maps["frequency"].values[info.type - 1]
        note = f"{frequency:.1%}" if frequency else "no days"
        title(axes, info.name, note, size=float(np.clip(5.5 * width, 8, 10 if only is None else 13)))
        if frequency:
            lat, lon, values = _drawable(grid, anomaly[info.type - 1], width)
            values = values.clip(*bands[[0, -1]] * 0.9999)
            axes.contourf(lon, lat, values, bands, cmap=shading.cmap, norm=shading.norm)
            values = _drawable(grid, mean[info.type - 1], width)[2]
            _label(axes, axes.contour(lon, lat, values, isobars, colors="k", linewidths=0.5 + width / 16))

    name, units = maps["mean"].attrs["long_name"], maps["mean"].attrs["units"]
    lines = [f"Shading: anomaly ({units})", f"Lines: {name}, every {isobars[1] - isobars[0]:g} {units}"]
    colour_bar(panels, shading, "\n".join(literal(line, 70) for line in lines))
    return figure


def _places(classification: Classification, basemap: Basemap) -> np.ndarray:
    method, k = classification.model.spec.method, len(classification.types)
    if isinstance(method, Som):
        return np.column_stack([positions(method)[:, 0], np.arange(k) // method.cols])
    width, height = basemap.size(1, 1)
    # PCT's types come in pairs of opposite sign, which belong side by side.
    columns = np.arange(2, k + 1, 2 if method.name == "pct" else 1) if k > 1 else np.array([1])
    rows = np.ceil(k / columns)
    # The sheet should be about square, with few empty places.
    faults = np.abs(np.log(rows * height / (columns * width))) + 2 * (rows * columns - k) / k
    return cells(k, columns[faults.argmin()])


def _drawable(grid: Grid, values: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Latitudes, longitudes and values that contour well: closed round the globe, wide, and not angular."""
    lat, lon = grid.lat, grid.lon
    if grid.is_cyclic:
        lon, values = np.append(lon, lon[0] + 360), np.hstack([values, values[:, :1]])
    if len(lat) == 1:
        lat, values = np.clip(lat + np.array([-1, 1]), -90, 90), values.repeat(2, axis=0)
    if len(lon) == 1:
        lon, values = lon + np.array([-1, 1]), values.repeat(2, axis=1)
    # Detail that a map this wide cannot show only makes contouring slow.
    rows, columns = (np.linspace(0, n - 1, min(n, int(45 * width))).round().astype(int) for n in values.shape)
    lat, lon, values = lat[rows], lon[columns], values[np.ix_(rows, columns)]
    # A spline would carry one masked point across the whole map.
    if (factor := 90 // max(grid.shape)) < 2 or np.isnan(values).any():
        return lat, lon, values
    lat, lon = (zoom(axis.astype(float), factor, order=1, mode="nearest") for axis in (lat, lon))
    return lat, lon, zoom(values, factor, order=3, mode="nearest")


def _round_levels(low: float, high: float, most: int) -> np.ndarray:
    return np.asarray(MaxNLocator(most, steps=[1, 2, 4, 5, 10]).tick_values(low, high))


def _isobars(means: np.ndarray, most: int) -> np.ndarray:
    """Levels that span all the maps, and give the usual map at most so many lines."""
    low, high = np.nanmin(means, axis=(1, 2)), np.nanmax(means, axis=(1, 2))
    usual = max(np.median(high - low), (high.max() - low.min()) / 4) or 1
    step = _round_levels(0, usual, most)[1]
    return step * np.arange(low.min() // step, high.max() // step + 2)


def _shading(anomaly: np.ndarray, palette: str) -> tuple[ScalarMappable, np.ndarray]:
    """Bands about zero. They stop short of the darkest colours, on which isobars would be lost."""
    reach = float(np.nanmax(np.abs(anomaly))) or 1
    bands = _round_levels(-reach, reach, 18)
    colours = ListedColormap(colormaps[palette](np.linspace(0.1, 0.9, len(bands) - 1)))
    return ScalarMappable(BoundaryNorm(bands, colours.N), colours), bands


def _label(axes: Axes, isobars: ContourSet) -> None:
    """Label each line where it is clear of the frame and of other labels, as `clabel` alone does not."""
    size = float(np.clip(4.8 + 0.9 * inches(axes)[0], 6.5, 10))
    clearance, taken = 1.7 * size * DPI / 72, np.empty((0, 2))
    for level in isobars.allsegs:
        for line in (axes.transData.transform(line) for line in level if len(line) > 1):
            if np.ptp(line, axis=0).max() < 2.5 * clearance:
                continue
            from_frame = np.minimum(line - axes.bbox.min, axes.bbox.max - line).min(axis=1)
            from_labels = np.linalg.norm(line[:, None] - taken, axis=2).min(axis=1, initial=np.inf) / 2
            room = np.minimum(from_frame, from_labels)
            if room.max() > clearance:
                taken = np.vstack([taken, line[np.minimum(room, 1.5 * clearance).argmax()]])
    if len(taken):
        places = axes.transData.inverted().transform(taken)
        isobars.clabel(manual=places, fmt="%g", fontsize=size, inline_spacing=3)
