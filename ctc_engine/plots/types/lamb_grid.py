"""Maps of how often each point has each Lamb type, and a gale."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.data.grid import Grid
from ctc_engine.data.lamb_file import SUMMARY
from ctc_engine.plots import draw
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.shading import Shading
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.specs.lamb import GALE
from ctc_engine.specs.lamb_grid import LambGridSummary
from ctc_engine.text.display import counted

_SHARES = 1, 2, 5, 10, 15, 20, 30, 50
"""Per cent. On even steps, the anticyclones would leave the hybrids blank."""
_FEW_POINTS = 400


def lamb_figure(name: str, found: xr.Dataset, type: str | None = None) -> Figure:
    """`type` is the name or number of one to show alone. The daily variables are never read."""
    if not (
        isinstance(found, xr.Dataset)
        and {"frequency", "gale_frequency", "name"} <= found.variables.keys()
        and {"lat", "lon"} <= found.sizes.keys()
    ):
        raise unavailable("These are no maps of Lamb types. Give the whole dataset that `lamb_grid` made.")
    if "time" in found.variables and SUMMARY in found.attrs:
        days = LambGridSummary.model_validate_json(found.attrs[SUMMARY]).days
        if found["time"].size != days:
            raise unavailable(
                f"The frequencies are of {counted(days, 'day')}, and not of the {found['time'].size:,} in "
                "`time`. To draw other days, give `lamb_grid` their `period` or `months`."
            )
    if type is not None and name == "gales":
        raise unavailable("`type` is only for `frequency`. Leave it out for `gales`.")

    def gales() -> Figure:
        return _maps(found["gale_frequency"].expand_dims("type"), [f"Gale index above {GALE}"], "PuOr")

    def frequency() -> Figure:
        shares = found["frequency"]
        shares = shares if "type" in shares.dims else shares.expand_dims("type")
        names = np.ravel(found["name"]).tolist()
        rows = [
            row
            for row, number in enumerate(shares["type"].values)
            if type is None or type.upper() in (names[row], str(number))
        ]
        if not rows:
            raise unavailable(f"There is no type `{type}`. Choose from {', '.join(names)}.")
        return _maps(shares.isel(type=rows), [names[row] for row in rows], "RdBu")

    return draw(name, {"frequency": frequency, "gales": gales})


def _maps(shares: xr.DataArray, titles: list[str], palette: str) -> Figure:
    """Of the box that has types. Each title has the mean over that area."""
    shares = shares.sortby(["lat", "lon"]).transpose("type", "lat", "lon")
    values, grid = _trimmed(100 * shares.values, Grid(shares["lat"].values, shares["lon"].values))
    most = np.nanmax(values)
    steps = _SHARES if len(titles) > 1 else MaxNLocator(9, steps=[1, 2, 5, 10]).tick_values(0, most or 1)[1:]
    shading = Shading.of(values, palette, 0, tuple(steps[: max(np.searchsorted(steps, most) + 1, 2)]))
    typed = np.isfinite(values[0])
    means = np.average(values[:, typed], axis=1, weights=grid.area[typed.ravel()])
    if grid.size < _FEW_POINTS and not typed.all():
        values, grid = _as_cells(values, grid)
    atlas = Atlas(grid, len(titles))
    for axes, title, mean, one in zip(atlas.panels, titles, means, values, strict=True):
        atlas.title(axes, title, f"{mean:.1f}%")
        atlas.shade(axes, one, shading)
    shading.bar(atlas.panels, "Share of the days (%)")
    return atlas.figure


def _as_cells(values: np.ndarray, grid: Grid) -> tuple[np.ndarray, Grid]:
    """A finer grid of the nearest values. Contours would not show a point whose neighbours have no type."""
    places = [np.linspace(0, length - 1, 10 * length - 9) for length in grid.shape]
    axes = (
        np.interp(at, np.arange(len(axis)), axis)
        for at, axis in zip(places, (grid.lat, grid.lon), strict=True)
    )
    rows, columns = (at.round().astype(int) for at in places)
    return values[:, rows[:, None], columns], Grid(*axes)


def _trimmed(values: np.ndarray, grid: Grid) -> tuple[np.ndarray, Grid]:
    lat, lon = np.nonzero(np.isfinite(values[0]))
    if not len(lat):
        raise unavailable("None of these points has a type.")
    rows, columns = slice(lat.min(), lat.max() + 1), slice(lon.min(), lon.max() + 1)
    return values[:, rows, columns], Grid(grid.lat[rows], grid.lon[columns])
