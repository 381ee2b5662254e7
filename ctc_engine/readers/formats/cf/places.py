"""Where on the globe a variable's points lie."""

import re
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.formats.cf import axes
from ctc_engine.readers.formats.cf.group import Array

_ROTATED = "rotated_latitude_longitude"


class Places(NamedTuple):
    rows: str | None
    columns: str
    """The dimensions of a map. A list of points has no rows."""
    lat: np.ndarray
    lon: np.ndarray


def read(variable: Array) -> Places:
    found = axes.coordinates(variable)
    lat, lon = _angle(found, "latitude", "n(orth)?"), _angle(found, "longitude", "e(ast)?")
    lat, lon = lat and _unmoving(lat), lon and _unmoving(lon)
    mapping = variable.group.arrays.get(variable.text("grid_mapping").partition(":")[0])
    if mapping and mapping.numbers("longitude_of_prime_meridian").any():
        raise _unplaced(variable, "a grid whose longitudes do not count from Greenwich")
    if lat and lon and set(lat.dimensions) == set(lon.dimensions):
        rows, columns = (None, *lat.dimensions)[-2:]
        lats, lons = (np.atleast_2d(axes.spread(axes.decimals(a), a, lat.sizes)) for a in (lat, lon))
        return Places(rows, str(columns), lats, lons)
    projection = mapping.text("grid_mapping_name") if mapping else ""
    labelled = {label: a for a in found.values() for label in (a.name, a.text("standard_name"))}
    y = labelled.get("grid_latitude") or labelled.get("rlat")
    x = labelled.get("grid_longitude") or labelled.get("rlon")
    if y and x and y.ndim == x.ndim == 1 and mapping and projection == _ROTATED:
        pole = np.concatenate([mapping.numbers(f"grid_north_pole_{n}") for n in ("latitude", "longitude")])
        if len(pole) == 2:
            return _unrotated(y, x, pole, mapping.numbers("north_pole_grid_longitude").sum())
    if y or projection == _ROTATED:
        raise _unplaced(
            variable, "a rotated-pole grid, and lacks `rlat`, `rlon` or its pole's `grid_mapping`"
        )
    own = [found[name] for name in variable.dimensions if name in found and found[name].ndim == 1]
    in_metres = sum(map(_is_distance, own)) >= 2
    if projection not in ("", "latitude_longitude") or "projection_x_coordinate" in labelled or in_metres:
        raise _unplaced(variable, "a projected grid")
    if not (lat and lon and lat.ndim == lon.ndim == 1):
        if "station" in variable.sizes:
            cause = "holds stations' series, and no maps. Save them as CSV, with a column for each station"
            raise InputError("no_grid", f"`{variable.name}` {cause}.")
        raise InputError(
            "no_grid",
            f"`{variable.name}` has no latitude and longitude axes among its dimensions "
            f"({', '.join(variable.dimensions)}). If two of them are true latitude and longitude, give "
            "them the units degrees_north and degrees_east. On a map projection, add each point's instead.",
        )
    return Places(lat.dimensions[0], lon.dimensions[0], axes.decimals(lat), axes.decimals(lon))


def is_listed(variable: Array) -> bool:
    """Whether a variable of one dimension is a map all the same, as on a reduced grid."""
    named = {n: a for n, a in axes.coordinates(variable).items() if n in variable.text("coordinates").split()}
    return bool(_angle(named, "latitude", "n(orth)?"))


def _unmoving(angle: Array) -> Array:
    """WRF repeats each point's place for every time."""
    steps = [dict.fromkeys(angle.dimensions[:-2], 0)]
    for name in steps[0]:
        steps += [
            steps[0] | {name: at} for at in np.linspace(0, angle.sizes[name] - 1, 8, dtype=int).tolist()
        ]
    first = angle.at(steps[0])
    if any(not np.array_equal(angle.at(step).whole(), first.whole(), equal_nan=True) for step in steps[1:]):
        raise InputError(
            "unsupported_grid",
            f"Its `{angle.name}` changes from map to map, as in a moving nest. Give a domain that stays in "
            "place, or interpolate it to one.",
        )
    return first


def _is_distance(axis: Array) -> bool:
    if unit := axis.text("units"):
        return bool(units.linear(unit, "m"))
    return axis.dtype.kind in "iuf" and bool((np.abs(axes.unpacked(axis)) > 720).any())


def _angle(found: axes.Coordinates, name: str, direction: str) -> Array | None:
    """Two-dimensional ones come first: beside them, an axis called `lat` is the model's own."""
    for axis in sorted(found.values(), key=lambda axis: -axis.ndim):
        unit = axis.text("units").lower()
        if (
            axis.ndim
            and axis.size
            and (
                axis.text("standard_name") == name
                or re.fullmatch(f"degrees?[_ ]?{direction}", unit)
                or (axis.name.lower() in (name, name[:3]) and unit[:3] in ("", "deg"))
            )
        ):
            return axis
    return None


def _unrotated(y: Array, x: Array, pole: np.ndarray, turn: float) -> Places:
    pole_lat, pole_lon = pole.tolist()
    lat, lon = np.radians(np.meshgrid(axes.decimals(y), axes.decimals(x) - turn, indexing="ij"))
    sin, cos = np.sin(np.radians(pole_lat)), np.cos(np.radians(pole_lat))
    outward, east, north = np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)
    true_lat = np.degrees(np.arcsin((cos * outward + sin * north).clip(-1, 1)))
    true_lon = np.degrees(np.arctan2(east, sin * outward - cos * north)) + pole_lon + 180
    return Places(y.dimensions[0], x.dimensions[0], true_lat, true_lon % 360)


def _unplaced(variable: Array, kind: str) -> InputError:
    return InputError(
        "unsupported_grid",
        f"`{variable.name}` is on {kind}. Save it with each point's true latitude and longitude.",
    )
