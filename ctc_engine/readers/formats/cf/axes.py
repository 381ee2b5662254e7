"""A variable's coordinates, their values, and which of them numbers its members."""

import re

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.formats.cf.packing import Packing

_MEMBER = re.compile(
    r"(ens(emble)?_?)?(number|member)s?(_id)?|ens(emble)?\d?|reali[sz]ation|sample|perturbation(_?number)?",
    re.I,
)

Coordinates = dict[str, Array]


def named(variable: Array) -> list[str]:
    """The coordinates that it declares."""
    return [*variable.dimensions, *variable.text("coordinates").split()]


def coordinates(variable: Array) -> Coordinates:
    """The file's other variables that could label this one's values, those that it names first."""
    others = variable.group.arrays
    unnamed = [name for name, other in others.items() if other.ndim < min(variable.ndim, 3)]
    return {
        name: others[name]
        for name in named(variable) + unnamed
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
    return Packing(axis).unpack(stored.ravel()).reshape(stored.shape)


def decimals(axis: Array) -> np.ndarray:
    """The values as they were meant: float32's 0.1 becomes float64's."""
    values = unpacked(axis)
    if not np.isfinite(values).all():
        raise InputError("invalid_coordinates", f"Its coordinate `{axis.name}` has missing values.")
    rounded = axis.dtype.str[1:] == "f4" and axis.ndim <= 1
    return values.astype(np.float32).astype(str).astype(float) if rounded else values


def members(variable: Array) -> list[tuple[dict[str, int], int | None]]:
    """Each member's position and number. Those that the file does not number count from 0."""
    found = {
        name: axis
        for name, axis in coordinates(variable).items()
        if _MEMBER.fullmatch(name) or axis.text("standard_name") == "realization"
    }
    for axis in sorted(found.values(), key=lambda axis: -axis.ndim):
        if axis.ndim <= 1 and axis.dtype.kind in "iuf" and axis.size:
            numbers = decimals(axis).ravel()
            if axis.name not in axis.sizes and len(set(numbers)) == 1:  # Joining files repeats it along time.
                return [({}, int(numbers[0]))]
            return [(dict.fromkeys(axis.sizes, at), int(number)) for at, number in enumerate(numbers)]
    for name, size in variable.sizes.items():
        if (name in found or _MEMBER.fullmatch(name)) and size > 1:
            return [({name: at}, at) for at in range(size)]
    return [({}, None)]
