"""A GRIB file's messages, sorted into variables and stacks."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib import members, products
from ctc_engine.readers.formats.grib.framing import Frame, Place, damaged
from ctc_engine.readers.formats.grib.geometry import Geometry, geometry, grid_key, require_filled
from ctc_engine.readers.formats.grib.messages import Message, decoding, open_messages
from ctc_engine.readers.formats.grib.parameters import Parameter, Parameters, variables
from ctc_engine.readers.formats.grib.stamps import Stamp, stamp
from ctc_engine.readers.maps import Chunks, Loader, Stack, Variable
from ctc_engine.specs.dataset import Limits

_MISSING = 3e38
"""In place of ecCodes' own mark, 9999, which is a likely height or geopotential."""


class _Description(NamedTuple):
    stamp: Stamp
    grid: str
    resolution: float


class _Entry(NamedTuple):
    frame: Frame
    stamp: Stamp
    grid: str
    resolution: float


class GribFile:
    """What is wrong with a whole message is held back until its variable is asked for."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._path, self._limits = path, limits
        self._entries: dict[Parameter, list[_Entry]] = defaultdict(list)
        self._faults: dict[Parameter, InputError] = {}
        self._unparsed: set[tuple[int, ...]] = set()
        """The codes of messages that say no more of themselves."""
        names = Parameters()
        # ecCodes takes as long to open a message as to decode it, so one member speaks for its like.
        seen: dict[bytes, tuple[Parameter, _Description | None]] = {}
        with decoding(), open_messages(path) as messages:
            for count, frame in enumerate(messages.frames(), 1):
                _require_few(count, limits)
                if not frame.likeness or frame.likeness not in seen:
                    message = messages.at(frame.place)
                    parameter = names.of(message, frame.codes)
                    seen[frame.likeness] = parameter, self._describe(message, parameter, frame)
                parameter, description = seen[frame.likeness]
                entries = self._entries[parameter]
                if description:
                    when, grid, resolution = description
                    if frame.likeness and when.member:
                        when = when._replace(member=members.sibling(when.member, frame.number))
                    entries.append(_Entry(frame, when, grid, resolution))
        self._variables = variables(self._entries)

    def _describe(self, message: Message, parameter: Parameter, frame: Frame) -> _Description | None:
        if parameter.is_refused:
            # If ecCodes never reached the product, it may be a map of any variable with these codes.
            if not message.has("gridType"):
                self._unparsed.add(frame.codes)
            return None
        try:
            with decoding():
                if not message.is_parsed:
                    raise _unknown_template(parameter)
                return _Description(
                    stamp(message, parameter.statistic), grid_key(message), _resolution(message)
                )
        except InputError as error:
            self._faults.setdefault(parameter, error)
            return None

    def variables(self) -> list[Variable]:
        _require_weather(list(self._entries))
        return list(self._variables)

    def stacks(self, variable: Variable, level: float | None) -> list[Stack]:
        entries = self._sound_entries(variable, level)
        runs = {entry.stamp.reference for entry in entries if entry.stamp.is_forecast}
        groups: dict[tuple[str, int | None, int | None], list[_Entry]] = defaultdict(list)
        for entry in entries:
            when = entry.stamp
            in_run = when.is_forecast is not False and when.reference in runs
            groups[entry.grid, when.member, when.reference if in_run else None].append(entry)
        with decoding(), open_messages(self._path) as messages:
            places = {entry.grid: entry.frame.place for entry in entries}
            grids = {grid: geometry(messages.at(place), self._limits) for grid, place in places.items()}
        return [
            self._stack(group, grids[grid], variable, member, start)
            for (grid, member, start), group in groups.items()
        ]

    def _sound_entries(self, variable: Variable, level: float | None) -> list[_Entry]:
        chosen = [p for p in self._variables[variable] if p.level is None or level in (None, p.level)]
        _require_weather(chosen)
        entries = [entry for parameter in chosen for entry in self._entries[parameter]]
        if faults := [self._faults[parameter] for parameter in chosen if parameter in self._faults]:
            raise faults[0]
        if any(entry.frame.codes in self._unparsed for entry in entries):
            raise _unknown_template(chosen[0])
        return entries

    def _stack(
        self, entries: list[_Entry], grid: Geometry, variable: Variable, member: int | None, start: int | None
    ) -> Stack:
        cover = np.array([(entry.stamp.begin, entry.stamp.end) for entry in entries])
        # A total may cover no time, at a run's start. Any other statistic that does has no stated range.
        is_bounded = variable.statistic == "sum" or (variable.statistic != "point" and np.diff(cover).any())
        return Stack(
            lat=grid.lat,
            lon=grid.lon,
            calendar="proleptic_gregorian",
            times=cover[:, 1],
            bounds=cover if is_bounded else None,
            provisional=np.array([entry.stamp.provisional for entry in entries]),
            resolution=max(entry.resolution for entry in entries),
            open=partial(_open, self._path, [entry.frame.place for entry in entries], grid),
            chunks=Chunks(np.arange(len(entries)), *grid.shape, math.prod(grid.shape)),
            member=member,
            start=start,
        )


def _require_weather(held: list[Parameter]) -> None:
    if held and all(parameter.is_refused for parameter in held):
        raise products.refusal(held[0].name, held[0].product)


def _unknown_template(parameter: Parameter) -> InputError:
    return InputError("unreadable_file", products.refusal(parameter.name, products.UNPARSED).detail)


def _require_few(count: int, limits: Limits) -> None:
    if count > limits.max_steps:
        raise InputError(
            "limit_exceeded",
            f"It has over {limits.max_steps:,} messages, which is the limit `max_steps`. "
            "Give a file without the variables and levels that are not wanted, or raise the limit.",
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
                require_filled(message, points)
                message.set("missingValue", _MISSING)
                cropped[:] = message.array("values").take(wanted)
        maps[maps == np.float32(_MISSING)] = np.nan
        return maps

    with open_messages(path) as messages:
        yield load
