"""Jenkinson and Collison's objective Lamb types, from the pressure at sixteen points round each centre.

One centre is a grid of one row and one column, so the method and the maps of types share every step.

References
----------
Jenkinson, A. F. and Collison, F. P. (1977). An initial climatology of gales over the North Sea. Synoptic
    Climatology Branch Memorandum 62, Meteorological Office, Bracknell.
Jones, P. D., Hulme, M. and Briffa, K. R. (1993). A comparison of Lamb circulation types with an objective
    classification scheme. International Journal of Climatology 13(6), 655-663. doi:10.1002/joc.3370130606.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numba
import numpy as np

from ctc_engine.data.grid import TOLERANCE, Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics.kernels import frozen
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.lamb import LambRule

NORTH, EAST = np.array([10, 5, 0, -5, -10]), np.array([-15, -5, 5, 15])
"""Degrees from the centre. The first and last row have only the inner two points."""
_MANY_UNCLASSIFIED = 0.1
_STRIP = 256
"""Columns of centres whose sums stay in the cache."""
_HALF_SECTOR = np.tan(np.radians(22.5))
# Not the usual `kernel`, which may round the end of a row otherwise than its middle.
_exact = numba.njit(cache=True, nogil=True, error_model="numpy")


class Flow(NamedTuple):
    """Days by rows by columns of centres, in hPa per 10 degrees. `vorticity` is NaN if any point is."""

    westerly: np.ndarray
    southerly: np.ndarray
    total: np.ndarray
    vorticity: np.ndarray


class _Between(NamedTuple):
    """Places on an axis, each as a mixture of two points. One that lies on a point has that point twice."""

    low: np.ndarray
    high: np.ndarray
    share: np.ndarray

    @classmethod
    def of(cls, axis: np.ndarray, places: np.ndarray) -> Self:
        low = np.clip(np.searchsorted(axis, places, "right") - 1, 0, len(axis) - 2)
        share = (places - axis[low]) / (axis[low + 1] - axis[low])
        on_low, on_high = np.abs(share) <= 1e-9, np.abs(1 - share) <= 1e-9
        return cls(low + on_high, low + ~on_low, np.where(on_low | on_high, 0, share))


@dataclass(frozen=True, eq=False)
class Stencil:
    """Where the points round some rows and columns of centres lie on a grid. All must be within `reach`."""

    grid: Grid
    lat: np.ndarray
    used: np.ndarray
    """The grid's rows that any centre needs. `rows` counts among these."""
    rows: _Between
    columns: _Between

    @classmethod
    def of(cls, grid: Grid, lat: np.ndarray, lon: np.ndarray) -> Self:
        south, north, northward = _Between.of(grid.lat, lat[:, None] + NORTH)
        west, east, eastward = _Between.of(*_eastward(grid, lon))
        used = np.union1d(south, north)
        # Unsigned, as a kernel would test any other index for a sign.
        south, north = (used.searchsorted(one).astype(np.uint32) for one in (south, north))
        west, east = ((one % len(grid.lon)).astype(np.uint32) for one in (west, east))
        return cls(grid, lat, used, _Between(south, north, northward), _Between(west, east, eastward))

    def flow(self, values: np.ndarray, days: np.ndarray) -> Flow:
        """On these rows of a field's values."""
        lat, five = np.radians(self.lat), np.radians(5)
        sines = np.sin(lat) / np.sin(lat - five), np.sin(lat) / np.sin(lat + five)
        factors = np.column_stack([np.sign(lat), np.cos(lat), *sines])
        out = np.empty((4, len(days), len(lat), len(self.columns.share)))
        maps = frozen(values).reshape(len(values), *self.grid.shape)
        _flow(maps, days, self.used, self.rows, self.columns, factors, out)
        return Flow(*out)


def reach(grid: Grid, lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of these latitudes, and which of these longitudes, have all their points on the grid."""
    axis, places = _eastward(grid, lon)
    rows = (lat + NORTH.min() >= grid.lat[0] - TOLERANCE) & (lat + NORTH.max() <= grid.lat[-1] + TOLERANCE)
    return rows, places.max(axis=1) <= axis[-1] + TOLERANCE


def types(rule: LambRule, flow: Flow) -> np.ndarray:
    """Counted from 1, as in `rule.names`. 0 where a point has no value."""
    out = np.empty(flow.total.shape, np.int8)
    w, s, f, z = map(np.ravel, flow)
    _types(w, s, f, z, rule.has_hybrids, float(rule.unclassified_below), out.ravel())
    return out


def require_pressure(quantity: Quantity, remedy: str) -> None:
    if quantity.name != "sea_level_pressure":
        detail = f"Jenkinson's Lamb types are defined on sea-level pressure, not on {quantity}. {remedy}"
        raise InputError("wrong_quantity", detail)


def on_unclassified(rule: LambRule, share: float, of: str) -> list[str]:
    """A note, if the limit takes many days. It was set for the British Isles, where the flow is strong."""
    if share < _MANY_UNCLASSIFIED:
        return []
    return [
        f"{share:.0%} of {of} are unclassified (U), as their flow and vorticity are both under "
        f"{rule.unclassified_below:g}. Lower `unclassified_below`, or set it to 0 to classify every day."
    ]


def _eastward(grid: Grid, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The grid's longitudes, closed if they go round the globe; and each centre's four among them."""
    places = (lon[:, None] + EAST - grid.lon[0] + TOLERANCE) % 360 - TOLERANCE + grid.lon[0]
    return np.append(grid.lon, grid.lon[0] + 360) if grid.is_cyclic else grid.lon, places


@_exact
def _flow(
    maps: np.ndarray,
    days: np.ndarray,
    used: np.ndarray,
    rows: _Between,
    columns: _Between,
    factors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Of the four points on a parallel, the rule needs three sums. Every row of centres shares them."""
    sums, lines = np.empty((3, len(used), _STRIP)), np.empty((3, 5, _STRIP))
    inner, slope, curve = lines[0], lines[1], lines[2]
    for day in range(len(days)):
        for first in range(0, len(columns.share), _STRIP):
            strip = slice(first, first + _STRIP)
            west, east, eastward = columns.low[strip], columns.high[strip], columns.share[strip]
            for line in range(len(used)):
                values = maps[days[day], used[line]]
                for n in range(len(west)):
                    a = _mixed(values[west[n, 0]], values[east[n, 0]], eastward[n, 0])
                    b = _mixed(values[west[n, 1]], values[east[n, 1]], eastward[n, 1])
                    c = _mixed(values[west[n, 2]], values[east[n, 2]], eastward[n, 2])
                    d = _mixed(values[west[n, 3]], values[east[n, 3]], eastward[n, 3])
                    sums[0, line, n], sums[1, line, n], sums[2, line, n] = b + c, c - b, a - b - c + d
            for row in range(len(factors)):
                # The centres' five parallels, from the north.
                for line in range(5):
                    for part in range(3 if 0 < line < 4 else 1):
                        low, high = sums[part, rows.low[row, line]], sums[part, rows.high[row, line]]
                        share, mixed = rows.share[row, line], lines[part, line]
                        for n in range(len(west)):
                            mixed[n] = _mixed(low[n], high[n], share)
                sign, cosine, below, above = factors[row]
                w, s = out[0, day, row, strip], out[1, day, row, strip]
                f, z = out[2, day, row, strip], out[3, day, row, strip]
                for n in range(len(w)):
                    w[n] = sign * (inner[3, n] - inner[1, n]) / 2
                for n in range(len(w)):
                    s[n] = sign * (slope[1, n] + 2 * slope[2, n] + slope[3, n]) / 4 / cosine
                for n in range(len(w)):
                    f[n] = np.sqrt(w[n] * w[n] + s[n] * s[n])
                for n in range(len(w)):
                    shear = below * (inner[4, n] - inner[2, n]) - above * (inner[2, n] - inner[0, n])
                    z[n] = shear / 2 + (curve[1, n] + 2 * curve[2, n] + curve[3, n]) / 4 / (2 * cosine**2)


@_exact
def _mixed(low: float, high: float, share: float) -> float:
    return np.float64(low) + share * (np.float64(high) - np.float64(low))


@_exact
def _types(
    westerly: np.ndarray,
    southerly: np.ndarray,
    total: np.ndarray,
    vorticity: np.ndarray,
    hybrids: bool,
    weak: float,
    out: np.ndarray,
) -> None:
    pure = 25 if hybrids else 9
    for n in range(len(out)):
        w, s, f, z = westerly[n], southerly[n], total[n], vorticity[n]
        # Sectors of 45 degrees, from W clockwise. Comparing slopes is many times quicker than an arctangent.
        number = (8 if s > 0 else 2) if w > 0 else (6 if s > 0 else 4)
        number = (1 if w > 0 else 5) if abs(s) < _HALF_SECTOR * abs(w) else number
        number = (3 if s < 0 else 7) if abs(w) <= _HALF_SECTOR * abs(s) else number
        number += (8 if abs(z) <= f else 0 if z > 0 else 16) if hybrids else 0
        number = (pure if z > 0 else pure + 1) if abs(z) > 2 * f else number
        number = pure + 2 if max(f, abs(z)) < weak else number
        out[n] = number if z == z else 0
