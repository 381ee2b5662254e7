"""Maps that lie along any one dimension, whatever it stands for, and their names."""

import math
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.cf import axes, clock, handles, levels, places
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.formats.cf.packing import Packing
from ctc_engine.readers.formats.cf.values import Box, Line
from ctc_engine.specs.classification import NO_REGIME


class Labelled(NamedTuple):
    place: places.Places
    names: list[str]
    """One for each map. It is empty where the file gives none."""
    levels: tuple[float, ...]
    """The pressure levels at which the file holds each map, in hPa."""
    variable: Array
    line: Line

    def load(self, rows: np.ndarray, columns: np.ndarray, level: int) -> np.ndarray:
        """Maps by points, unpacked. `level` is a position among the levels. The file must still be open."""
        vertical = dict.fromkeys(levels.of(self.variable).dimensions, level)
        box = Box(self.variable, self.line._replace(fixed=self.line.fixed | vertical), rows, columns)
        scale, offset = Packing(self.variable).line
        with handles.shared():
            return box.load(self.line.along).reshape(len(self.names), -1).astype(np.float64) * scale + offset


def of(variable: Array, opener: handles.Opener, most: int) -> Labelled:
    place, vertical = places.read(variable), levels.of(variable)
    others = {name: size for name, size in variable.sizes.items() if name not in (place.rows, place.columns)}
    several = [name for name, size in others.items() if size > 1]
    pressures = vertical.pressures
    if along := [name for name in several if name not in vertical.dimensions]:
        several = along
    elif several and pressures in (tuple(range(1, len(pressures) + 1)), ()):
        pressures = ()  # GrADS and CDO have no other place for a type's number than the level.
    else:
        several = []
    if len(several) != 1 or not 2 <= others[several[0]] <= most:
        held = " by ".join(f"{others[name]:,} `{name}`" for name in several) or "no more than one"
        raise InputError(
            "unusable_patterns",
            f"`{variable.name}` has {held} in maps. Patterns are 2 to {most} maps along one dimension.",
        )
    (dimension,) = several
    size = others.pop(dimension)
    dimensions = dimension, place.rows, place.columns
    line = Line(opener, variable.name, dimensions, dict.fromkeys(others, 0), (), np.arange(size))
    names, axis = _names(variable, dimension), variable.group.arrays.get(dimension)
    if axis and len(marked := axis.numbers("no_regime")):  # In our own composites, whatever it was renamed.
        names = [
            NO_REGIME if n in marked else name for n, name in zip(axes.unpacked(axis), names, strict=True)
        ]
    return Labelled(place, names, pressures, variable, line)


def _names(variable: Array, dimension: str) -> list[str]:
    """From text along the dimension, or CF's `flag_meanings`, or numbers that do not simply count from 1."""
    arrays, size = variable.group.arrays, variable.sizes[dimension]
    texts = [one for one in arrays.values() if _is_text(one, dimension)]
    if texts:
        best = min(texts, key=lambda one: (one.name != "name", "name" not in one.name, one.name != dimension))
        return [_text(name) for name in best.whole()]
    axis = arrays.get(dimension)
    if not axis or axis.dimensions != (dimension,) or axis.dtype.kind not in "iuf" or clock.is_time(axis):
        return [""] * size
    numbers, meanings = axes.unpacked(axis).tolist(), axis.text("flag_meanings").split()
    if len(flags := axis.numbers("flag_values").tolist() or sorted(numbers)) == len(meanings):
        meant = dict(zip(flags, meanings, strict=True))
        return [meant.get(number, "").replace("_", " ") for number in numbers]
    counted = numbers == list(range(1, size + 1)) or len(set(numbers)) < size
    return [""] * size if counted or not all(map(math.isfinite, numbers)) else [f"{n:g}" for n in numbers]


def _is_text(array: Array, dimension: str) -> bool:
    """NetCDF 3 has no strings, and spells each along a further dimension."""
    spelled = array.ndim == 2 and array.dtype == "S1" and array.size <= 2**20
    whole = array.ndim == 1 and array.dtype.kind in "OSUT" and not clock.is_time(array)
    return array.dimensions[:1] == (dimension,) and (spelled or whole)


def _text(stored: object) -> str:
    if isinstance(stored, np.ndarray):
        stored = stored.tobytes()
    if isinstance(stored, bytes):
        stored = stored.partition(b"\0")[0].decode(errors="replace")
    return " ".join(stored.split()) if isinstance(stored, str) else ""
