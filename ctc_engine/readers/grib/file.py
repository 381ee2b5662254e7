"""A GRIB file's messages, sorted into variables and stacks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.grib import parameters
from ctc_engine.readers.grib.framing import Place, damaged
from ctc_engine.readers.grib.geometry import Geometry, geometry, grid_key
from ctc_engine.readers.grib.messages import Message, decoding, open_messages
from ctc_engine.readers.grib.stamps import Stamp, stamp
from ctc_engine.readers.maps import Loader, Stack, Variable
from ctc_engine.readers.refusals import require_within
from ctc_engine.specs.dataset import Limits

_MISSING = 3e38
"""In place of ecCodes' own mark, 9999, which is a likely height or geopotential."""


class _Entry(NamedTuple):
    place: Place
    stamp: Stamp
    grid: str
    resolution: float


class GribFile:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._path, self._limits = path, limits
        self._entries: dict[parameters.Parameter, list[_Entry]] = defaultdict(list)
        names = parameters.Parameters()
        # ecCodes takes as long to open a message as to decode it, so one member speaks for its like.
        seen: dict[bytes, tuple[parameters.Parameter, Stamp, str, float]] = {}
        with decoding(), open_messages(path) as messages:
            for count, (place, likeness, number) in enumerate(messages.frames(), 1):
                require_within(limits, "max_steps", count, "It has at least {} messages")
                if not likeness or likeness not in seen:
                    message = messages.at(place)
                    parameter = names.of(message)
                    when = stamp(message, parameter.statistic)
                    seen[likeness] = parameter, when, grid_key(message), _resolution(message)
                parameter, when, grid, resolution = seen[likeness]
                if likeness and when.member:
                    when = when._replace(member=number)
                self._entries[parameter].append(_Entry(place, when, grid, resolution))
        self._variables = parameters.variables(self._entries)

    def variables(self) -> list[Variable]:
        _require_members(list(self._entries))
        return list(self._variables)

    def stacks(self, variable: Variable, level: float | None) -> list[Stack]:
        chosen = [p for p in self._variables[variable] if p.level is None or level in (None, p.level)]
        _require_members(chosen)
        entries = [entry for parameter in chosen for entry in self._entries[parameter]]
        if any(entry.stamp.is_monthly for entry in entries):
            raise InputError("not_daily", "It holds means over many days, such as months. Give daily data.")
        runs = {entry.stamp.reference for entry in entries if entry.stamp.is_forecast}
        groups: dict[tuple[str, int | None, int | None], list[_Entry]] = defaultdict(list)
        for entry in entries:
            when = entry.stamp
            in_run = when.is_forecast is not False and when.reference in runs
            groups[entry.grid, when.member, when.reference if in_run else None].append(entry)
        with decoding(), open_messages(self._path) as messages:
            places = {entry.grid: entry.place for entry in entries}
            grids = {grid: geometry(messages.at(place), self._limits) for grid, place in places.items()}
        return [
            self._stack(group, grids[grid], variable, member, start)
            for (grid, member, start), group in groups.items()
        ]

    def _stack(
        self, entries: list[_Entry], grid: Geometry, variable: Variable, member: int | None, start: int | None
    ) -> Stack:
        cover = np.array([(entry.stamp.begin, entry.stamp.end) for entry in entries])
        return Stack(
            lat=grid.lat,
            lon=grid.lon,
            calendar="proleptic_gregorian",
            times=cover[:, 1],
            bounds=None if variable.statistic == "point" else cover,
            provisional=np.array([entry.stamp.provisional for entry in entries]),
            resolution=max(entry.resolution for entry in entries),
            open=partial(_open, self._path, [entry.place for entry in entries], grid),
            member=member,
            start=start,
        )


def _require_members(held: list[parameters.Parameter]) -> None:
    if held and all(parameter.is_summary for parameter in held):
        raise InputError(
            "no_variable",
            f"Its `{held[0].name}` is a statistic of an ensemble, such as the mean or the spread, which is "
            "no member. Leave it out, and give the members.",
        )


def _resolution(message: Message) -> float:
    if not message.integer("bitsPerValue") or "ieee" in message.text("packingType"):
        return 0
    binary, decimal = message.integer("binaryScaleFactor"), message.integer("decimalScaleFactor")
    if abs(binary) > 300 or abs(decimal) > 100:
        raise damaged("a message's scale factors are absurd")
    return 2.0**binary * 10.0**-decimal


@contextmanager
def _open(
    path: Path, places: list[Place], grid: Geometry, rows: np.ndarray, columns: np.ndarray
) -> Iterator[Loader]:
    wanted, points = grid.positions(rows, columns), grid.shape[0] * grid.shape[1]

    def load(positions: np.ndarray) -> np.ndarray:
        maps = np.empty((len(positions), *wanted.shape), np.float32)
        with decoding():
            for cropped, position in zip(maps, positions, strict=True):
                message = messages.at(places[position])
                if message.size("values") != points or message.integer("numberOfValues") > points:
                    raise damaged("a message's values do not fit its grid")
                message.set("missingValue", _MISSING)
                cropped[:] = message.array("values").take(wanted)
        maps[maps == np.float32(_MISSING)] = np.nan
        return maps

    with open_messages(path) as messages:
        yield load
