"""The bands of colour and the contour interval that all the maps of a classification share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xarray as xr
from matplotlib.ticker import MaxNLocator

from ctc_engine.plots.elements.shading import SHARES_OF_NORMAL, Shading, percent_of_normal
from ctc_engine.plots.elements.sheet import literal, units_of
from ctc_engine.plots.elements.style import chosen, unavailable

_CIRCULATION = "sea level pressure", "geopotential height"
_MOST_LINES, _FEW_DAYS = 200, 10


@dataclass(frozen=True, eq=False)
class Scale:
    composites: xr.Dataset
    own: bool = True
    """Whether they are of the variable that was classified."""

    def shaded(self, maps: np.ndarray, anomalies: np.ndarray) -> np.ndarray:
        """The anomalies; or for rain, its percentage of normal."""
        return percent_of_normal(maps, anomalies) if self._is_rain else anomalies

    def shading(self, shaded: np.ndarray) -> Shading:
        """The composites' bands. The bar ends in a point where these values pass them."""
        if self._is_rain:
            return Shading.of(shaded, "BrBG", 100, SHARES_OF_NORMAL)
        # A type of a few extreme days would leave all the others white.
        days = self.composites["days"].values
        usual = self.composites["anomaly"].values[days >= min(_FEW_DAYS, days.max() / 100)]
        return Shading.of(shaded, edges=tuple(Shading.of(usual).edges))

    def lines(self, maps: np.ndarray) -> np.ndarray:
        """Levels at the composites' interval that span these maps."""
        if not (self._interval and np.isfinite(maps).any()):
            return np.empty(0)
        low, high, step = float(np.nanmin(maps)), float(np.nanmax(maps)), self._interval
        if high - low > _MOST_LINES * step:
            raise unavailable(
                f"The maps span {high - low:.3g}, so `interval` gives over {_MOST_LINES} lines. Raise it."
            )
        return step * np.arange(low // step, high // step + 2)

    def key(self, lined: str, *more: str) -> str:
        """The bar's label. `lined` says what the lines are of."""
        name, units = self._name, units_of(self.composites["mean"].attrs["units"])
        shaded = f"{name[:1].upper()}{name[1:]} anomaly ({units})"
        key = ["Precipitation (% of normal)" if self._is_rain else shaded]
        key += [f"Lines: {lined}, every {self._interval:g} {units}"] if self._interval else []
        return "\n".join(literal(line, 70) for line in (*key, *more))

    @property
    def _name(self) -> str:
        return self.composites["mean"].attrs["long_name"]

    @property
    def _is_rain(self) -> bool:
        return self._name == "precipitation"

    @cached_property
    def _interval(self) -> float:
        """The style's; or else one that gives a usual composite 10 to 14 lines at most. 0 is for none."""
        step, means = chosen("interval"), self.composites["mean"].values
        held = means[(self.composites["days"].values > 0) & np.isfinite(means).any(axis=(1, 2))]
        # The mean of surface weather follows coasts and mountains, and its lines would bury the anomaly.
        usually = self._name.startswith(_CIRCULATION) or (self.own and not self._is_rain)
        if step == 0 or not (step or usually) or not len(held):
            return 0
        low, high = np.nanmin(held, axis=(1, 2)).astype(float), np.nanmax(held, axis=(1, 2)).astype(float)
        usual = max(np.median(high - low), (high.max() - low.min()) / 4) or 1
        locator = MaxNLocator(10 if len(means) > 20 else 14, steps=[1, 2, 4, 5, 10])
        return step or float(locator.tick_values(0, usual)[1])
