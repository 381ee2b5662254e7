"""Where in the vertical a variable's maps lie."""

import re
from typing import NamedTuple

import numpy as np

from ctc_engine.readers import units
from ctc_engine.readers.formats.cf import axes, cells
from ctc_engine.readers.formats.cf.group import Array

_NAMES = {"level", "lev", "plev", "pressure_level", "isobaricinhpa", "levelist", "levels"}
_NAMED = re.compile(r"pres(sure)?|isobaric\d*")
"""Names that are a level's only in a coordinate."""
_AT_GROUND = re.compile(r"surface|mean sea level|(\d|10) m above ground|[\d.]+ mb")
_OF_A_MODEL = re.compile("model|hybrid|sigma|sleve|ln_pressure", re.I)
_NEAR_GROUND = 10
"""Metres up to which a height is the weather at the surface."""


class Levels(NamedTuple):
    dimensions: tuple[str, ...] = ()
    """That of the pressure levels, which a single level may lack."""
    pressures: tuple[float, ...] = ()
    """In hPa."""
    other: str = ""
    """In words, where the maps lie aloft and on no pressure level."""


def of(variable: Array) -> Levels:
    # wgrib2 names the level in an attribute, and a pressure level in the variable's name too.
    said = variable.text("level") if variable.text("short_name") else ""
    named, other = axes.named(variable), "" if _AT_GROUND.fullmatch(said) else said
    for name, axis in axes.coordinates(variable).items():
        if not (name in named or name.lower() in _NAMES) or axis.ndim > 1 or axis.dtype.kind not in "iuf":
            continue
        unit = axis.text("units")
        if axis.text("formula_terms") or _is_of_a_model(axis):
            other = other or f"model levels (`{name}`)"
        elif any(name in over and how != "point" for over, how in cells.methods(variable)) and _is_vertical(
            axis
        ):
            other = other or f"a layer (`{name}`)"
        elif to_hpa := units.linear(unit or _unstated(axis), "hPa"):
            return Levels(
                axis.dimensions, tuple(np.ravel(axes.decimals(axis) * to_hpa.scale).round(4).tolist())
            )
        elif _is_vertical(axis) and axis.size == 1 and not _is_near_ground(axis):
            other = other or f"`{name}` {axes.unpacked(axis).item():g} {unit}".strip()
    return Levels(other=other)


def _is_of_a_model(axis: Array) -> bool:
    labels = " ".join([axis.name, axis.text("long_name"), axis.text("standard_name")])
    return bool(_OF_A_MODEL.search(labels)) and (_is_vertical(axis) or "level" in labels.lower())


def _is_vertical(axis: Array) -> bool:
    return bool(axis.text("positive") or axis.text("axis") == "Z" or axis.name.lower() in _NAMES)


def _is_near_ground(axis: Array) -> bool:
    to_metres = units.linear(axis.text("units"), "m")
    return bool(abs(axes.unpacked(axis).item()) * (to_metres.scale if to_metres else 1) <= _NEAR_GROUND)


def _unstated(axis: Array) -> str:
    """The units of levels that have none."""
    name = axis.name.lower()
    if (
        not (name in _NAMES or _NAMED.fullmatch(name))
        or not (stored := axes.decimals(axis)).all()
        or not stored.size
    ):
        return ""
    return "Pa" if stored.max() > 1100 else "hPa"
