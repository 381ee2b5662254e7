"""The types' maps (Europe's Figures 1 and 3)."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.classification.classification import Classification
from ctc_engine.data.grid import Grid
from ctc_engine.methods.clustering.som import positions
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.shading import LEAST_NORMAL, SHARES_OF_NORMAL, Shading
from ctc_engine.plots.elements.sheet import literal, units_of
from ctc_engine.plots.elements.style import chosen, unavailable
from ctc_engine.plots.elements.ticks import numbered
from ctc_engine.specs.methods import Som

_CIRCULATION = "sea level pressure", "geopotential height"
_MOST_LINES = 200


def composites(classification: Classification, only: int | None, maps: xr.Dataset | None = None) -> Figure:
    """All share one scale and one contour interval, as does a type drawn alone.

    `maps` are another field's composites, to draw in place of the classification's own.
    """
    types, own = classification.types, maps is None
    maps = classification.composites() if maps is None else maps
    if only is not None and not 1 <= only <= len(types):
        raise unavailable(f"There is no type {only}. The types run from 1 to {len(types)}.")
    shown = types if only is None else [types[only - 1]]
    name, units = maps["mean"].attrs["long_name"], units_of(maps["mean"].attrs["units"])
    mean, anomaly = maps["mean"].values, maps["anomaly"].values
    if rain := name == "precipitation":
        normal = mean - anomaly
        shaded = 100 * mean / np.where(normal >= LEAST_NORMAL, normal, np.nan)
        shading, key = Shading.of(shaded, "BrBG", 100, SHARES_OF_NORMAL), ["Precipitation (% of normal)"]
    else:
        shaded, shading = anomaly, Shading.of(anomaly)
        key = [f"{name[:1].upper()}{name[1:]} anomaly ({units})"]
    # The mean of surface weather follows coasts and mountains, and its lines would bury the anomaly.
    lined = name.startswith(_CIRCULATION) or (own and not rain)
    lines = _contours(mean[maps["days"].values > 0], 10 if len(types) > 20 else 14, lined)
    if len(lines):
        key.append(f"Lines: the mean, every {lines[1] - lines[0]:g} {units}")
    if "significant" in maps:
        key.append("Dots: significant")

    atlas = _atlas(classification, Grid(maps["lat"].values, maps["lon"].values), len(shown))
    for info, axes in zip(shown, atlas.panels, strict=True):
        frequency = maps["frequency"].values[row := info.type - 1]
        colour = "0.45" if classification.model.spec.life_cycles and info is types[-1] else "black"
        atlas.title(axes, numbered(info), f"{frequency:.1%}" if frequency else "no days", colour)
        atlas.shade(axes, shaded[row], shading)
        if frequency and len(lines):
            atlas.contour(axes, mean[row], lines)
        if "significant" in maps:
            atlas.stipple(axes, (maps["significant"].values[row] == 1) & np.isfinite(shaded[row]))
    shading.bar(atlas.panels, "\n".join(literal(line, 70) for line in key))
    return atlas.figure


def _atlas(classification: Classification, grid: Grid, count: int) -> Atlas:
    method = classification.model.spec.method
    if isinstance(method, Som) and count == method.nodes:
        lattice = np.column_stack([positions(method)[:, 0], np.arange(count) // method.cols])
        return Atlas(grid, count, lattice=lattice)
    # PCT's types come in pairs of opposite sign, which belong side by side.
    return Atlas(grid, count, run=2 if method.name == "pct" else 1)


def _contours(means: np.ndarray, most: int, usually: bool) -> np.ndarray:
    """Levels that span all the maps. Unless the style has an interval, a usual map has at most so many."""
    step, held = chosen("interval"), means[np.isfinite(means).any(axis=(1, 2))]
    if step == 0 or not (step or usually) or not len(held):
        return np.empty(0)
    low, high = np.nanmin(held, axis=(1, 2)).astype(float), np.nanmax(held, axis=(1, 2)).astype(float)
    span = high.max() - low.min()
    usual = max(np.median(high - low), span / 4) or 1
    step = step or MaxNLocator(most, steps=[1, 2, 4, 5, 10]).tick_values(0, usual)[1]
    if span > _MOST_LINES * step:
        raise unavailable(
            f"The maps span {span:.3g}, so `interval` gives over {_MOST_LINES} lines. Raise it."
        )
    return step * np.arange(low.min() // step, high.max() // step + 2)
