"""Bands of colour for maps, with a white one about the value that means no effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import from_levels_and_colors
from matplotlib.ticker import MaxNLocator

from ctc_engine.plots.elements.sheet import colour_bar, colour_bar_above, is_narrow
from ctc_engine.plots.elements.style import chosen

SHARES_OF_NORMAL = 10, 25, 50, 70, 90, 110, 140, 200, 300, 400
LEAST_NORMAL = 0.1
"""Of rain, in mm a day. A share of less is mostly noise."""


def percent_of_normal(rain: np.ndarray, anomalies: np.ndarray) -> np.ndarray:
    normal = rain - anomalies
    return 100 * rain / np.where(normal >= LEAST_NORMAL, normal, np.nan)


@dataclass(frozen=True, eq=False)
class Shading:
    edges: np.ndarray
    colours: np.ndarray
    """For each band, with one before and one after for what lies beyond the edges."""
    extend: str
    """The ends that some value passes, as a colour bar names them."""

    @classmethod
    def of(
        cls, values: np.ndarray, palette: str = "RdBu_r", neutral: float = 0, edges: Sequence[float] = ()
    ) -> Self:
        """The style's `levels`; or else these `edges`; or else round ones that reach all the values."""
        held = values[np.isfinite(values)]
        low, high = held.min(initial=neutral), held.max(initial=neutral)
        reach = float(max(high - neutral, neutral - low)) or 1
        steps = np.asarray(MaxNLocator(9, steps=[1, 2, 3, 4, 5, 10]).tick_values(0, reach))[1:]
        levels = np.array(chosen("levels") or edges or neutral + np.r_[-steps[::-1], steps], float)
        below, above = np.count_nonzero(levels <= neutral), np.count_nonzero(levels >= neutral)
        # Both sides darken alike, and stop short of the darkest colours, on which lines would be lost.
        depth = np.linspace(0.08, 0.39, max(below, above))
        colours = colormaps[palette](np.r_[0.5 - depth[:below][::-1], 0.5 + depth[:above]])
        if neutral not in levels:
            colours = np.insert(colours, below, 1, axis=0)
        passed = int(held.min(initial=np.inf) < levels[0]) + 2 * int(held.max(initial=-np.inf) > levels[-1])
        return cls(levels, colours, ["neither", "min", "max", "both"][passed])

    def bar(self, panels: Sequence[Axes], label: str) -> None:
        colours, norm = from_levels_and_colors(list(self.edges), list(self.colours), extend="both")
        ticks = self.edges[:: 1 + len(self.edges) // 22]
        place = colour_bar_above if is_narrow() else colour_bar
        place(panels, ScalarMappable(norm, colours), label, ticks, self.extend)
