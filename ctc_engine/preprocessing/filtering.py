"""Lanczos filters in time (Duchon 1979), over whichever of a window's days there are."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.numerics import kernels, parallel
from ctc_engine.numerics.kernels import TILE_POINTS, Layer
from ctc_engine.numerics.parallel import kernel
from ctc_engine.preprocessing.steps import Saved

_DAYS_AT_ONCE = 256


def lanczos(period: int, lags: np.ndarray) -> np.ndarray:
    """A low pass's weights, which reach as many days each way as its period. They sum to one."""
    weights = np.where(np.abs(lags) < period, np.sinc(2 * lags / period) * np.sinc(lags / period), 0)
    return weights / weights.sum()


@dataclass(frozen=True, eq=False)
class Filter(Saved):
    """The one step that needs other days, and so the one that makes a copy."""

    low_pass: int | None = None
    high_pass: int | None = None

    @property
    def reach(self) -> int:
        return max(self.low_pass or 0, self.high_pass or 0)

    def apply(self, layer: Layer, held: np.ndarray, wanted: np.ndarray) -> Layer:
        """From a layer of the `held` days, one of those that are `wanted`. Both are rising day numbers."""
        if not self.reach:
            return layer.on(np.searchsorted(held, wanted))
        lags = np.arange(-self.reach, self.reach + 1)
        windows = np.searchsorted(held, wanted[:, None] + lags).clip(max=len(held) - 1)
        present = held[windows] == wanted[:, None] + lags
        weights = (
            _renormalised(lanczos(self.low_pass, lags) * present) if self.low_pass else present * (lags == 0)
        )
        if self.high_pass:
            weights = weights - _renormalised(lanczos(self.high_pass, lags) * present)
        values = np.empty((len(wanted), len(layer.scale)), np.float32)

        def work(days: slice) -> None:
            sources, places = np.unique(windows[days], return_inverse=True)
            _convolve(layer, sources, places, weights[days].astype(np.float32), values[days])

        parallel.each(work, parallel.blocks(len(wanted), _DAYS_AT_ONCE))
        return Layer.of(values)


def _renormalised(weights: np.ndarray) -> np.ndarray:
    """Negative weights are dropped where, after gaps, they nearly cancel the rest and so magnify them."""
    positive = weights.clip(0)
    cancelled = weights.sum(axis=1, keepdims=True) < positive.sum(axis=1, keepdims=True) / 2
    weights = np.where(cancelled, positive, weights)
    return weights / weights.sum(axis=1, keepdims=True)


@kernel
def _convolve(
    layer: Layer, sources: np.ndarray, places: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """Each day's sum is taken in one order, so it has the same bits in any batch."""
    gain, last = np.ones(len(layer.rows)), weights.shape[1] - 1
    for start in range(0, out.shape[1], TILE_POINTS):
        tile = np.empty((len(sources), min(TILE_POINTS, out.shape[1] - start)), np.float32)
        kernels.fill(layer, gain, sources, start, tile, np.zeros(len(sources)))
        for day in range(len(out)):
            total, w, at = out[day, start : start + tile.shape[1]], weights[day], places[day]
            total[:] = 0
            for lag in range(0, last + 1, 3):
                i, j = min(lag + 1, last), min(lag + 2, last)  # The last weight is always zero.
                a, b, c, x, y, z = w[lag], w[i], w[j], tile[at[lag]], tile[at[i]], tile[at[j]]
                for point in range(len(total)):
                    total[point] += a * x[point] + b * y[point] + c * z[point]
