"""Lityński's types: the flow across a box and the pressure in it, each low, middle or high for its season.

References
----------
Kulesza, K. (2019). Modified, threshold-based circulation type classification for Central Europe, on the basis
    of Lityński's classification. Miscellanea Geographica 23(1), 53-62. doi:10.2478/mgrsd-2018-0033.
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our limits and numbers are those of its program, cost733class.
"""

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.grid import TOLERANCE, Grid
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, Untypable, certain, require_box
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.numerics.kernels import gathered
from ctc_engine.preprocessing.preparation import Normals, Prepared
from ctc_engine.specs.lamb import LEAST_LATITUDE
from ctc_engine.specs.methods import Centre, Litynski
from ctc_engine.text.display import listed

DIRECTIONS = "N", "NE", "E", "SE", "S", "SW", "W", "NW", "O"
_SECTORS = np.array([[1, 0, 7], [2, 8, 6], [3, 4, 5]])
"""The direction, by the class of the southerly flow and then of the westerly."""
_KINDS = {9: [""], 18: ["c", "a"], 27: ["c", "o", "a"]}
_THIRD = 0.433
"""Standard deviations either side of the mean, which hold a third of a normal distribution."""
_LEAST_DAYS = 20


def fit(spec: Litynski, prepared: Prepared, seed: int) -> Fit:
    main = prepared.preparation.main
    if main.quantity.name not in ("sea_level_pressure", "geopotential_height"):
        detail = (
            f"litynski reads the wind from pressure or height, not from {main.quantity}. Give one of those."
        )
        raise InputError("wrong_quantity", detail)
    climate = prepared.on_reference()
    found, months = _measured(spec, climate), dates.months(climate.dates)
    whole = ~np.isnan(found).any(axis=1)
    held = np.flatnonzero(np.bincount(months[whole], minlength=13) >= _LEAST_DAYS)
    if not len(held):
        raise InputError(
            "short_reference",
            f"litynski learns each month's limits from {_LEAST_DAYS} days or more, and no month has as many. "
            "Give a longer record, or a longer `preprocessing.reference`.",
        )
    groups = [found[whole & (months == month)] for month in held]
    rule = {
        "months": held,
        "means": np.array([group.mean(axis=0) for group in groups]),
        "spreads": np.array([group.std(axis=0) for group in groups]),
    }

    notes = []
    if len(thin := np.setdiff1d(dates.months(prepared.dates), held)):
        notes.append(
            f"Under {_LEAST_DAYS} days are of month {listed(list(map(str, thin)), 12)}, "
            "so the limits there are interpolated from the other months'."
        )
    if max(map(len, groups)) <= 31:
        notes.append(
            "Each month's limits come from 31 days or fewer, and so from their weather. "
            "Give more years, or a longer `preprocessing.reference`."
        )
    centre = dict(zip(["centre_lat", "centre_lon"], _place(main.grid, spec.centre), strict=True))
    names = [wind + kind for wind in DIRECTIONS for kind in _KINDS[spec.k]]
    return Fit(rule, names=names, numbered=True, diagnostics=centre, notes=tuple(notes))


def misfit(spec: Litynski, rule: Rule, prepared: Prepared) -> np.ndarray:
    mean, spread = (_through_year(rule["months"], rule[name], prepared) for name in ("means", "spreads"))
    departures = _measured(spec, prepared) - mean
    southerly, westerly, level = (1 + (departures > _THIRD * spread) - (departures < -_THIRD * spread)).T
    kind = {9: 0, 18: departures[:, 2] >= 0, 27: level}[spec.k]
    return certain(_SECTORS[southerly, westerly] * (spec.k // 9) + kind, spec.k)


def untypable(spec: Litynski, prepared: Prepared) -> Untypable:
    return "too_little_area", np.isnan(_measured(spec, prepared)).any(axis=1)


def indices(spec: Litynski, prepared: Prepared) -> dict[str, np.ndarray]:
    """In the field's units: the two differences across the box, and the value at the centre."""
    return dict(zip(["southerly", "westerly", "central"], _measured(spec, prepared).T, strict=True))


def _through_year(months: np.ndarray, figures: np.ndarray, prepared: Prepared) -> np.ndarray:
    """Monthly figures on each day, interpolated between the middle days of those months."""
    # Every year counts as a leap year, so that a date has the same limits in all.
    calendar = "360_day" if prepared.calendar == "360_day" else "all_leap"
    firsts = dates.ordinals(np.r_[2000_01_01:2000_13_01:100, 2001_01_01], calendar)
    middles = (firsts[:-1] + firsts[1:] - 1) // 2
    days = firsts[dates.months(prepared.dates) - 1] + prepared.dates % 100 - 1
    return np.column_stack(
        [np.interp(days, middles[months - 1], one, period=firsts[-1]) for one in figures.T]
    )


def _measured(spec: Litynski, prepared: Prepared) -> np.ndarray:
    """Days by the three indices. A day that lacks one of their points has NaN."""
    return _mixed(prepared.raw, prepared.preparation.main, spec.centre)


@remembered
def _mixed(raw: Samples, main: Normals, centre: Centre | None) -> np.ndarray:
    shares, (stored,) = _stencil(main.grid, main.weights.reshape(main.grid.shape) > 0, centre), raw.layers
    used = np.flatnonzero(shares.any(axis=0))
    return gathered(stored.values, stored.rows, used) @ shares[:, used].T


def _stencil(grid: Grid, unmasked: np.ndarray, centre: Centre | None) -> np.ndarray:
    """The three indices as mixtures of the grid's points."""
    require_box("litynski", grid)
    if abs(grid.lat.mean()) < LEAST_LATITUDE:
        raise InputError(
            "unsuitable_region",
            f"litynski reads the geostrophic flow, which is undefined near the equator. The middle of "
            f"{grid.extent} lies under {LEAST_LATITUDE} degrees from it. Move `region` towards the pole.",
        )
    # A masked point takes the one opposite with it, or the difference would be along the edge too.
    rows, columns = unmasked[:, 0] & unmasked[:, -1], unmasked[0] & unmasked[-1]
    (lat, lon), shares = _place(grid, centre), np.zeros((3, *grid.shape))
    shares[2] = np.outer(_shares(grid.lat, lat), _shares(grid.lon, lon))
    if not (rows.any() and columns.any() and unmasked[shares[2] > 0].all()):
        raise InputError(
            "region_outside_grid",
            f"litynski needs data on the four edges of its box ({grid.extent}) and at latitude {lat:g}, "
            f"longitude {lon:g}, and some days lack those. Move `centre`, or narrow the region.",
        )
    # South of the equator, the wind has the high on its other hand.
    shares[0][:, [0, -1]] = np.sign(grid.lat.mean()) * np.outer(rows / rows.sum(), [-1, 1])
    shares[1][[0, -1]] = np.sign(grid.lat.mean()) * np.outer([1, -1], columns / columns.sum())
    return shares.reshape(3, -1)


def _place(grid: Grid, centre: Centre | None) -> tuple[float, float]:
    """The centre, in the grid's own run of longitudes."""
    if centre is None:
        return grid.lat[len(grid.lat) // 2 - 1], grid.lon[len(grid.lon) // 2]
    lon = (centre.lon - grid.lon[0] + TOLERANCE) % 360 - TOLERANCE + grid.lon[0]
    if max(grid.lat[0] - centre.lat, centre.lat - grid.lat[-1], lon - grid.lon[-1]) > TOLERANCE:
        raise InputError(
            "region_outside_grid",
            f"`centre` lies outside the selection, which covers {grid.extent}. Move it, or leave it out.",
        )
    return centre.lat, round(lon, 6)


def _shares(axis: np.ndarray, place: float) -> np.ndarray:
    """A place as a mixture of the two points of the axis that it lies between."""
    steps = np.arange(len(axis))
    return (1 - np.abs(np.interp(place, axis, steps).round(6) - steps)).clip(0)
