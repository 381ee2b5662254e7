"""Regime indices as lines along a run of days."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ctc_engine.specs.classification import Regimes

INDEX = "Index (standard deviations)"


def along(axis: np.ndarray, days: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The values of these days on each date of the axis, and NaN where there is none."""
    placed, held = np.full(len(axis), np.nan), np.isin(axis, days)
    placed[held] = values[days.searchsorted(axis[held])]
    return placed


def trace(axes: Axes, values: np.ndarray, *, linewidth: float, **look: Any) -> Line2D:
    """A day without neighbours is a dot, as a line would not show it."""
    held = np.pad(np.isfinite(values), 1)
    alone = held[1:-1] & ~held[:-2] & ~held[2:]
    dots = {"marker": "o", "markevery": alone, "markersize": 2.5 + linewidth, "mew": 0} if alone.any() else {}
    return axes.plot(values, linewidth=linewidth, **look | dots)[0]


def rule_threshold(axes: Axes, regimes: Regimes) -> Line2D:
    level = regimes.threshold or Regimes.model_fields["threshold"].default
    axes.axhline(0, color="0.5", linewidth=0.6, zorder=1)
    return axes.axhline(level, color="0.2", linewidth=0.9, linestyle="--", label=f"Threshold ({level:g})")
