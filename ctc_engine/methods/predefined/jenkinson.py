"""Jenkinson and Collison's objective Lamb types, from the pressure at sixteen points round a centre.

References
----------
Jenkinson, A. F. and Collison, F. P. (1977). An initial climatology of gales over the North Sea. Synoptic
    Climatology Branch Memorandum 62, Meteorological Office, Bracknell.
Jones, P. D., Hulme, M. and Briffa, K. R. (1993). A comparison of Lamb circulation types with an objective
    classification scheme. International Journal of Climatology 13(6), 655-663. doi:10.1002/joc.3370130606.
"""

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

from ctc_engine.data.grid import TOLERANCE
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, Untypable, certain
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Jenkinson

DIRECTIONS = "W", "NW", "N", "NE", "E", "SE", "S", "SW"
_WEAK = 6
# Degrees north and east of the centre, for p1 to p16.
_OFFSETS = np.array(
    [(north, east) for north in (10, 5, 0, -5, -10) for east in (-15, -5, 5, 15) if abs(north * east) < 150]
)


def fit(spec: Jenkinson, prepared: Prepared, seed: int) -> Fit:
    if (quantity := prepared.preparation.main.quantity).name != "sea_level_pressure":
        detail = f"jenkinson is defined on sea-level pressure, not on {quantity}. Give that, or use gwt."
        raise InputError("wrong_quantity", detail)
    kinds = ("C", "", "A") if spec.k == 27 else ("",)
    names = [kind + wind for kind in kinds for wind in DIRECTIONS] + ["C", "A", "U"]
    return Fit({}, names=names, numbered=True)


def misfit(spec: Jenkinson, rule: Rule, prepared: Prepared) -> np.ndarray:
    flow = indices(spec, prepared)
    strength, vorticity = flow["f"], flow["z"]
    sector = ((flow["direction"] - 270 + 22.5) // 45 % 8).astype(int)
    if spec.k == 27:
        sector += np.where(np.abs(vorticity) <= strength, 8, np.where(vorticity > 0, 0, 16))
    cases = [
        (strength < _WEAK) & (np.abs(vorticity) < _WEAK),
        vorticity > 2 * strength,
        vorticity < -2 * strength,
    ]
    return certain(np.select(cases, [spec.k - 1, spec.k - 3, spec.k - 2], sector), spec.k)


def untypable(spec: Jenkinson, prepared: Prepared) -> Untypable:
    return "too_little_area", np.isnan(_pressures(spec, prepared)).any(axis=1)


def indices(spec: Jenkinson, prepared: Prepared) -> dict[str, np.ndarray]:
    """Westerly, southerly and total flow and vorticity, in hPa per 10 degrees; and the wind's direction."""
    p = dict(enumerate(_pressures(spec, prepared).T, 1))
    lat, five = np.radians(spec.centre.lat), np.radians(5)
    a, b, c, e = ((p[n] + 2 * p[n + 4] + p[n + 8]) / 4 for n in (3, 4, 5, 6))
    westerly = np.sign(lat) * (p[12] + p[13] - p[4] - p[5]) / 2
    southerly = np.sign(lat) * (c - b) / np.cos(lat)
    vorticity = (
        np.sin(lat) / np.sin(lat - five) * (p[15] + p[16] - p[8] - p[9]) / 2
        - np.sin(lat) / np.sin(lat + five) * (p[8] + p[9] - p[1] - p[2]) / 2
        + (e - c - b + a) / (2 * np.cos(lat) ** 2)
    )
    direction = (180 + np.degrees(np.arctan2(westerly, southerly))) % 360
    return {
        "w": westerly,
        "s": southerly,
        "f": np.hypot(westerly, southerly),
        "z": vorticity,
        "direction": direction,
    }


def _pressures(spec: Jenkinson, prepared: Prepared) -> np.ndarray:
    """Days by the sixteen points."""
    shares, field = _stencil(spec, prepared), prepared.whole
    used = np.flatnonzero(shares.any(axis=0))
    return field.values[np.ix_(np.searchsorted(field.dates, prepared.dates), used)] @ shares[:, used].T


def _stencil(spec: Jenkinson, prepared: Prepared) -> np.ndarray:
    """The sixteen points as bilinear mixtures of the grid's."""
    main = prepared.preparation.main
    grid, lat, lon = main.grid, spec.centre.lat + _OFFSETS[:, 0], spec.centre.lon + _OFFSETS[:, 1]
    east = (lon - grid.lon[0] + TOLERANCE) % 360 - TOLERANCE + grid.lon[0]
    round_globe = np.append(grid.lon, grid.lon[0] + 360) if grid.is_cyclic else grid.lon
    beyond = max(grid.lat[0] - lat.min(), lat.max() - grid.lat[-1], east.max() - round_globe[-1])
    if beyond <= TOLERANCE:
        rows, columns = _shares(grid.lat, lat, len(grid.lat)), _shares(round_globe, east, len(grid.lon))
        shares = (rows[:, :, None] * columns[:, None]).reshape(len(lat), -1)
    if beyond > TOLERANCE or not main.weights[shares.any(axis=0)].all():
        raise InputError(
            "region_outside_grid",
            f"jenkinson needs data at latitudes {lat.min():g} to {lat.max():g} and longitudes "
            f"{lon.min():g} to {lon.max():g}, unmasked. The selection covers {grid.extent}. "
            "Move `centre`, or widen the region.",
        )
    return shares


def _shares(axis: np.ndarray, places: np.ndarray, length: int) -> np.ndarray:
    """Each place as a mixture of the axis's points. One past `length` is the first again."""
    shares = scipy.interpolate.make_interp_spline(axis, np.eye(length)[np.arange(len(axis)) % length], k=1)(
        places
    )
    return np.where(np.abs(shares) > 1e-9, shares, 0)
