"""Which of a variable's coordinates are its level and member."""

import re

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.cf.group import Array
from ctc_engine.readers.cf.packing import Packing

_LEVEL_NAMES = {"level", "lev", "plev", "pressure_level", "isobaricinhpa"}
_MODEL_LEVELS = re.compile("model|hybrid|sigma", re.I)
_MEMBER_NAMES = {"number", "member", "member_id", "realization", "ens", "ensemble", "ensemble_member"}

Coordinates = dict[str, Array]


def coordinates(variable: Array) -> Coordinates:
    """The file's other variables that could label this one's values, those that it names first."""
    others = variable.group.arrays
    named = [*variable.dimensions, *variable.text("coordinates").split()]
    unnamed = [name for name, other in others.items() if other.ndim < min(variable.ndim, 3)]
    return {
        name: others[name]
        for name in named + unnamed
        if name in others and set(others[name].dimensions) <= set(variable.dimensions)
    }


def spread(values: np.ndarray, axis: Array, sizes: dict[str, int]) -> np.ndarray:
    """An axis's values, repeated over these dimensions and in their order."""
    ordered = values.transpose([axis.dimensions.index(name) for name in sizes if name in axis.sizes])
    ordered = ordered.reshape([axis.sizes.get(name, 1) for name in sizes])
    return np.broadcast_to(ordered, tuple(sizes.values()))


def unpacked(axis: Array) -> np.ndarray:
    stored = axis.whole()
    try:
        stored = stored if stored.dtype.kind in "iuf" else stored.astype(float)
    except (ValueError, TypeError):
        raise InputError("invalid_coordinates", f"Its coordinate `{axis.name}` is not numbers.") from None
    return Packing(axis).unpack(stored.ravel(), np.float64).reshape(stored.shape)


def decimals(axis: Array) -> np.ndarray:
    """The values as they were meant: float32's 0.1 becomes float64's."""
    values = unpacked(axis)
    if not np.isfinite(values).all():
        raise InputError("invalid_coordinates", f"Its coordinate `{axis.name}` has missing values.")
    rounded = axis.dtype.str[1:] == "f4" and axis.ndim <= 1
    return values.astype(np.float32).astype(str).astype(float) if rounded else values


def vertical(variable: Array) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """The dimension of the pressure levels, which a single level may lack, and the levels in hPa."""
    named = {*variable.dimensions, *variable.text("coordinates").split()}
    for name, axis in coordinates(variable).items():
        if (name in named or name.lower() in _LEVEL_NAMES) and axis.ndim <= 1:
            unit = axis.text("units")
            is_models = _MODEL_LEVELS.search(axis.text("long_name") + axis.text("standard_name"))
            if not (unit or is_models) and name.lower() in _LEVEL_NAMES and (stored := decimals(axis)).all():
                unit = "Pa" if stored.max() > 1100 else "hPa"
            if to_hpa := units.linear(unit, "hPa"):
                return axis.dimensions, tuple(np.ravel(decimals(axis) * to_hpa.scale).round(4).tolist())
    return (), ()


def members(variable: Array) -> list[tuple[dict[str, int], int | None]]:
    """Each member's position and number. Those that the file does not number count from 0."""
    found = {
        name: axis
        for name, axis in coordinates(variable).items()
        if name.lower() in _MEMBER_NAMES or axis.text("standard_name") == "realization"
    }
    for axis in sorted(found.values(), key=lambda axis: -axis.ndim):
        if axis.ndim <= 1 and axis.dtype.kind in "iuf" and axis.size:
            numbers = decimals(axis).ravel()
            return [(dict.fromkeys(axis.sizes, at), int(number)) for at, number in enumerate(numbers)]
    for name, size in variable.sizes.items():
        if (name in found or name.lower() in _MEMBER_NAMES) and size > 1:
            return [({name: at}, at) for at in range(size)]
    return [({}, None)]
