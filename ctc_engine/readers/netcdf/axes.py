"""Which of a variable's coordinates are latitude, longitude and level."""

import re

import netCDF4
import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.netcdf.attributes import text

_LEVEL_NAMES = {"level", "lev", "plev", "pressure_level", "isobaricinhpa"}
_MEMBER_NAMES = {"number", "member", "member_id", "realization", "ens", "ensemble", "ensemble_member"}

Coordinates = dict[str, netCDF4.Variable]


def coordinates(variable: netCDF4.Variable) -> Coordinates:
    """The file's other variables that could label this one's values, those that it names first."""
    others = variable.group().variables
    named = [*variable.dimensions, *text(variable, "coordinates").split()]
    unnamed = [name for name, other in others.items() if other.ndim < min(variable.ndim, 3)]
    return {
        name: others[name]
        for name in named + unnamed
        if name in others and set(others[name].dimensions) <= set(variable.dimensions)
    }


def horizontal(variable: netCDF4.Variable) -> tuple[netCDF4.Variable, netCDF4.Variable]:
    """The latitude and longitude axes."""
    found = coordinates(variable)
    lat, lon = _angle(found, "latitude", "n(orth)?"), _angle(found, "longitude", "e(ast)?")
    mapping = variable.group().variables.get(text(variable, "grid_mapping"))
    projection = "" if mapping is None else text(mapping, "grid_mapping_name")
    labels = {*found, projection, *(text(axis, "standard_name") for axis in found.values())}
    if labels & {"rlat", "grid_latitude", "rotated_latitude_longitude"}:
        kind = "a rotated-pole grid"
    elif projection not in ("", "latitude_longitude") or "projection_x_coordinate" in labels:
        kind = "a projected grid"
    elif lat is None or lon is None or not lat.size * lat.ndim * lon.size * lon.ndim:
        raise InputError(
            "no_grid",
            f"`{variable.name}` has no latitude and longitude axes among its dimensions "
            f"({', '.join(variable.dimensions)}). Give them the units degrees_north and degrees_east.",
        )
    elif lat.ndim > 1 or lon.ndim > 1:
        kind = "a curvilinear grid, with two-dimensional latitudes and longitudes"
    elif lat.dimensions == lon.dimensions:
        kind = "a list of points, such as a reduced Gaussian grid or stations"
    else:
        return lat, lon
    raise InputError(
        "unsupported_grid",
        f"`{variable.name}` is on {kind}. Interpolate it to a latitude-longitude grid first, "
        "for instance with `cdo remapbil`.",
    )


def _angle(found: Coordinates, name: str, direction: str) -> netCDF4.Variable | None:
    for axis in found.values():
        unit = text(axis, "units").lower()
        if (
            text(axis, "standard_name") == name
            or re.fullmatch(f"degrees?[_ ]?{direction}", unit)
            or (axis.name.lower() in (name, name[:3]) and unit[:3] in ("", "deg"))
        ):
            return axis
    return None


def decimals(axis: netCDF4.Variable) -> np.ndarray:
    """The values as they were meant: float32's 0.1 becomes float64's."""
    values = np.ma.ravel(axis[...])
    if np.ma.is_masked(values) or not np.isfinite(values).all():
        raise InputError("invalid_coordinates", f"Its coordinate `{axis.name}` has missing values.")
    return np.asarray(values.astype(str) if values.dtype == np.float32 else values).astype(float)


def vertical(variable: netCDF4.Variable) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """The dimension of the pressure levels, which a single level may lack, and the levels in hPa."""
    named = {*variable.dimensions, *text(variable, "coordinates").split()}
    for name, axis in coordinates(variable).items():
        if (name in named or name.lower() in _LEVEL_NAMES) and axis.ndim <= 1:
            unit = text(axis, "units")
            if not unit and name.lower() in _LEVEL_NAMES and (stored := decimals(axis)).all():
                unit = "Pa" if stored.max() > 1100 else "hPa"
            if to_hpa := units.linear(unit, "hPa"):
                return axis.dimensions, tuple((decimals(axis) * to_hpa.scale).round(4).tolist())
    return (), ()


def require_single(variable: netCDF4.Variable, dimension: str) -> None:
    """Refuse a dimension that gives several maps for one time."""
    size = variable.shape[variable.dimensions.index(dimension)]
    if size == 1:
        return
    axis = coordinates(variable).get(dimension)
    if dimension.lower() in _MEMBER_NAMES or (
        axis is not None and text(axis, "standard_name") == "realization"
    ):
        raise InputError(
            "unsupported_ensemble", f"It is an ensemble of {size} members. Save one member to a file."
        )
    raise InputError(
        "extra_dimension",
        f"`{variable.name}` has {size} maps along `{dimension}`, which is neither time nor pressure. "
        "Save one of them to a file.",
    )
