"""The types' maps (Europe's Figures 1 and 3)."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.data.grid import Grid
from ctc_engine.methods.clustering.som import positions
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import numbered
from ctc_engine.plots.types.scale import Scale
from ctc_engine.specs.methods import Pct, Som


def composites(classification: Classification, only: int | None, maps: xr.Dataset | None = None) -> Figure:
    """All share one scale and one contour interval, as does a type drawn alone.

    `maps` are another field's composites, to draw in place of the classification's own.
    """
    types, own = classification.types, maps is None
    maps = classification.composites() if maps is None else maps
    if only is not None and not 1 <= only <= len(types):
        raise unavailable(f"There is no type {only}. The types run from 1 to {len(types)}.")
    shown = types if only is None else [types[only - 1]]
    scale, mean = Scale(maps, own), maps["mean"].values
    shaded = scale.shaded(mean, maps["anomaly"].values)
    shading, lines = scale.shading(shaded), scale.lines(mean[maps["days"].values > 0])

    atlas = _atlas(classification, Grid(maps["lat"].values, maps["lon"].values), len(shown))
    for info, axes in zip(shown, atlas.panels, strict=True):
        frequency = maps["frequency"].values[row := info.type - 1]
        colour = "0.45" if info.type == classification.model.no_regime else "black"
        atlas.title(axes, numbered(info), f"{frequency:.1%}" if frequency else "no days", colour)
        atlas.shade(axes, shaded[row], shading)
        if frequency and len(lines):
            atlas.contour(axes, mean[row], lines)
        if "significant" in maps:
            atlas.stipple(axes, (maps["significant"].values[row] == 1) & np.isfinite(shaded[row]))
    shading.bar(atlas.panels, scale.key("the mean", *["Dots: significant"] * ("significant" in maps)))
    return atlas.figure


def _atlas(classification: Classification, grid: Grid, count: int) -> Atlas:
    method = classification.model.spec.method
    if classification.summary.merge:
        return Atlas(grid, count)
    if isinstance(method, Som) and count == method.nodes:
        lattice = np.column_stack([positions(method)[:, 0], np.arange(count) // method.cols])
        return Atlas(grid, count, lattice=lattice)
    # PCT's types come in pairs of opposite sign, which belong side by side.
    return Atlas(grid, count, run=2 if isinstance(method, Pct) and method.signs else 1)
