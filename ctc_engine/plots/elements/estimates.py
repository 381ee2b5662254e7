"""Estimates with their intervals, and marks of significance."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle


def forest(axes: Axes, rows: np.ndarray, figures: np.ndarray, significant: np.ndarray, colour: Any) -> None:
    """`figures` are the estimates, and the low and high ends. A significant one has a filled mark."""
    value, low, high = figures
    axes.hlines(rows, low, high, color=colour, linewidth=1.3)
    for kept, face in (significant, colour), (~significant, "white"):
        axes.plot(value[kept], rows[kept], "o", color=colour, markerfacecolor=face, markersize=5.5)
    axes.axvline(0, color="0.25", linewidth=0.8, zorder=1)


def frame(axes: Axes, cells: np.ndarray) -> None:
    """Outline those cells of a matrix that are true."""
    boxes = [Rectangle((column - 0.44, row - 0.44), 0.88, 0.88) for row, column in np.argwhere(cells)]
    axes.add_collection(PatchCollection(boxes, facecolor="none", edgecolor="black", linewidth=1.1))
