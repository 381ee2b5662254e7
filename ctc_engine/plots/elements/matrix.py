"""A table of numbers as shaded cells."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import ArrayLike

from ctc_engine.plots.elements.colours import ink
from ctc_engine.plots.elements.sheet import inches
from ctc_engine.plots.elements.ticks import name_columns, name_rows

_MOST_NUMBERS = 800


def scale(low: float, high: float) -> ScalarMappable:
    """Diverging if it goes below zero. Cells without a value are grey."""
    colours = colormaps["RdBu_r" if low < 0 else "Blues"].with_extremes(bad="0.85")
    return ScalarMappable(Normalize(low, high), colours)


def percent(shares: object) -> np.ndarray:
    """None becomes NaN."""
    return 100 * np.array(shares, float)


def matrix(
    axes: Axes,
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    shading: ScalarMappable,
    decimals: int = 0,
    numbers: np.ndarray | None = None,
) -> None:
    """Numbers are written where they fit, except whole numbers that round to zero.

    They are the values, unless other `numbers` are given.
    """
    table = np.asarray(values, float)
    across, down = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    axes.pcolormesh(across, down, table, cmap=shading.cmap, norm=Normalize(*shading.get_clim()))
    name_rows(axes, rows)
    name_columns(axes, columns)
    axes.tick_params(length=0)
    axes.spines[:].set_color("0.6")

    width, height = 72 * inches(axes) / table.shape[::-1]
    size = min(9, width / (0.68 * (3 + decimals)), 0.8 * height)
    numbers = table if numbers is None else numbers
    shown = np.argwhere(np.isfinite(numbers) if decimals else np.abs(numbers) > 0.5)
    if size < 6 or len(shown) > _MOST_NUMBERS:
        return
    colours = shading.to_rgba(table)
    for row, column in shown:
        text = f"{numbers[row, column]:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
        colour = ink(colours[row, column])
        axes.text(column, row, text, size=size, color=colour, ha="center", va="center", in_layout=False)
