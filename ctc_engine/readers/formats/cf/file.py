"""A group's variables, and their maps as stacks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.cf import axes, cells, clock, labelled, levels, places, times
from ctc_engine.readers.formats.cf.expver import Preliminary, is_untouched_era5
from ctc_engine.readers.formats.cf.group import Array, Group
from ctc_engine.readers.formats.cf.handles import Opener
from ctc_engine.readers.formats.cf.packing import Packing
from ctc_engine.readers.formats.cf.values import Line
from ctc_engine.readers.maps import HOUR, Chunks, Stack, Variable
from ctc_engine.readers.refusals import require_within
from ctc_engine.specs.dataset import Limits


@contextmanager
def opened(opener: Opener, limits: Limits) -> Iterator["File"]:
    """`opener` is called again to load values."""
    with opener() as group:
        yield File(opener, group, limits)


class File:
    def __init__(self, opener: Opener, group: Group, limits: Limits) -> None:
        self._opener, self._group, self._limits = opener, group, limits
        # A few bytes can declare an axis of any length, and axes are read whole.
        longest = max((size for a in group.arrays.values() for size in a.sizes.values()), default=0)
        require_within(limits, "max_steps", longest, "Its longest axis has {} values")

    def variables(self, *, dated_first: bool = True) -> list[Variable]:
        every = self._group.arrays.values()
        labels = {name for v in every for key in ("coordinates", "bounds") for name in v.text(key).split()}
        maps = [
            v
            for v in every
            if (v.ndim >= 2 or places.is_listed(v))
            and v.dtype.kind in "iuf"
            and v.name not in labels
            and not v.name.endswith(("_bnds", "_bounds"))
            and not clock.is_time(v)
        ]
        if self._group.nested and not maps:
            raise InputError(
                "unsupported_groups",
                f"Its variables are inside groups ({', '.join(self._group.nested)}), which are not read. "
                "Save one group as a file of its own, for instance with `ncks -g GROUP -G :`.",
            )
        # Land masks and cell areas come along with the data, and have no time.
        along_time = {name for v in every if v.ndim == 1 and clock.is_time(v) for name in v.dimensions}
        dated = [v for v in maps if dated_first and along_time & set(v.dimensions)]
        return list(map(_describe, dated or maps))

    def labelled(self, variable: Variable, most: int) -> labelled.Labelled:
        """Its maps along one dimension, which need not be time."""
        stored = self._group.arrays[variable.name]
        self._require_affordable(stored)
        return labelled.of(stored, self._opener, most)

    def stacks(self, variable: Variable, level: float | None) -> list[Stack]:
        stored = self._group.arrays[variable.name]
        self._require_affordable(stored)
        place, vertical, members = places.read(stored), levels.of(stored), axes.members(stored)
        fixed = {name: variable.levels.index(level) if level else 0 for name in vertical.dimensions}
        others = {n: size for n, size in stored.sizes.items() if n not in (place.rows, place.columns, *fixed)}
        require_within(self._limits, "max_steps", math.prod(others.values()), "It has {} maps")
        lines = list(times.lines(stored, [*fixed, *members[0][0]]))
        for name, size in others.items():
            if lines and name not in (lines[0].dimension, *lines[0].fixed, *members[0][0], "expver"):
                _require_single(variable, name, size)
                fixed[name] = 0
        packing, preliminary = Packing(stored), Preliminary(stored)
        # Older ERA5 has a slice for each expver, and fills one of them at each time.
        versions = range(stored.sizes.get("expver", 1))
        stacks = []
        for line, (position, member), version in product(lines, members, versions):
            at = fixed | position | {"expver": version}
            # Members may each have a start of their own, and a line is then one member's.
            if any(at.get(name, index) != index for name, index in line.fixed.items()):
                continue
            at |= line.fixed
            dimensions = line.dimension, place.rows, place.columns
            varied = tuple(dict.fromkeys([*position, *line.fixed, "expver"]))
            stack = Stack(
                lat=place.lat,
                lon=place.lon,
                calendar=line.calendar,
                times=line.seconds,
                bounds=line.bounds,
                provisional=preliminary.along(line.dimension, line.along, at),
                resolution=packing.resolution,
                packing=packing.line,
                open=Line(self._opener, variable.name, dimensions, at, varied, line.along).open,
                chunks=_chunks(stored, dimensions, line.along),
                member=member,
                start=line.start,
            )
            stacks.append(stack)
        return stacks

    def _require_affordable(self, variable: Array) -> None:
        """Coordinates and chunks are read whole."""
        labels = [axis for axis in axes.coordinates(variable).values() if axis is not variable]
        largest = max((math.prod([*a.sizes.values()][-2:]) for a in labels if a.ndim >= 2), default=0)
        require_within(self._limits, "max_points", largest, "One of its coordinates has {} values")
        chunk = math.prod(variable.chunks.values()) * variable.dtype.itemsize
        require_within(self._limits, "max_chunk_bytes", chunk, "One of its chunks inflates to {} bytes")


def _chunks(variable: Array, dimensions: tuple[str | None, str | None, str], along: np.ndarray) -> Chunks:
    # In an array of one piece, what lies within a step of time is best read together.
    time, rows, columns = (name or "" for name in dimensions)
    lengths = variable.chunks or {name: variable.sizes.get(name, 1) for name in (rows, columns)}
    return Chunks(
        along // lengths.get(time, 1), lengths.get(rows, 1), lengths[columns], math.prod(lengths.values())
    )


def _require_single(variable: Variable, dimension: str, size: int) -> None:
    if size == 1:
        return
    if f"`{dimension}`" in variable.aloft:
        raise InputError(
            "unsupported_level",
            f"`{variable.name}` is on {variable.aloft}, whose pressure varies from place to place. "
            "Interpolate it to a pressure level first, for instance with `cdo ml2pl`.",
        )
    raise InputError(
        "extra_dimension",
        f"`{variable.name}` has {size} maps along `{dimension}`, which is not time, member or pressure. "
        "If they are an ensemble's members, rename it `member`. Otherwise save one of them to a file.",
    )


def _describe(variable: Array) -> Variable:
    vertical = levels.of(variable)
    # ERA5's ensemble has a step every three hours.
    hours = 3 if any(number for _, number in axes.members(variable)) else 1
    return Variable(
        name=variable.name,
        standard_name=variable.text("standard_name"),
        long_name=variable.text("long_name"),
        units=variable.text("units"),
        statistic=cells.statistic(variable),
        levels=vertical.pressures,
        aloft=vertical.other,
        is_derived=cells.is_derived(variable),
        total_of=hours * HOUR if is_untouched_era5(variable) else None,
    )
