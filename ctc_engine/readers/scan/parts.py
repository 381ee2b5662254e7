"""Each file's part in the record: its chosen maps, and how they reach our grid and units."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.readers import quantities
from ctc_engine.readers.maps import DAY, Stack, Variable, stamp
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.regrid.windows import Window
from ctc_engine.specs.dataset import Quantity

_GREGORIAN_REFORM = -152_384 * DAY


@dataclass(frozen=True, eq=False)
class Target:
    """What a classification needs of new files. Its grid takes the place of `region` and `resolution`."""

    grid: Grid
    quantity: Quantity
    variable: str = ""
    """Its name in the training files."""


@dataclass(frozen=True, eq=False)
class Part:
    file: str
    variable: Variable
    passed_over: tuple[str, ...]
    """The file's other variables."""
    stack: Stack
    conversion: quantities.Conversion
    window: Window

    @property
    def member(self) -> int:
        """A control often comes unnumbered."""
        return self.stack.member or 0

    @property
    def bounds(self) -> np.ndarray | None:
        """The time that each map covers. Bounds around an instant only say what lies nearest to it."""
        return None if self.variable.statistic == "point" else self.stack.bounds

    @property
    def calendar(self) -> str:
        modern = self.stack.calendar == "proleptic_gregorian" and self.stack.times.min() >= _GREGORIAN_REFORM
        return "standard" if modern else self.stack.calendar

    @property
    def resolution(self) -> float:
        """The step between packed values, in our units."""
        return self.stack.resolution * self.conversion.scale

    @property
    def daily_statistic(self) -> str | None:
        return quantities.daily_statistic(self.variable, self.conversion.kind)

    @property
    def is_mean(self) -> bool:
        """Whether a map without bounds is said to stand for more than its instant."""
        labelled = re.search(r"\bdaily\b", self.variable.long_name, re.I) and not re.match(
            r"\d+ ?x", self.variable.long_name
        )
        return self.variable.statistic not in ("", "point") or bool(labelled)

    def numbers(self, positions: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The maps at these rising positions, as they are stored in these rows and columns."""
        with blaming(self.file), self.stack.open(rows, columns) as load:
            return load(positions)

    def converted(self, numbers: np.ndarray, weight: np.ndarray | float = 1) -> np.ndarray:
        """In our units, as float32. They may be sums of numbers, whose weights add up to `weight`."""
        if self.stack.packing != (1, 0):
            numbers = numbers * np.float64(self.stack.packing[0]) + weight * self.stack.packing[1]
        with np.errstate(over="ignore"):
            # One pass both scales the maps and lays them out in our order.
            values = np.multiply(numbers, self.conversion.scale, order="C", dtype=np.float32)
        if self.conversion.offset:
            values += np.float32(weight * self.conversion.offset)
        return values

    def when(self, position: int) -> str:
        return stamp(self.stack.times[position], self.calendar).replace("T", " ")


def by_start(parts: Sequence[Part]) -> dict[int, list[Part]]:
    """The parts of each forecast run."""
    runs = defaultdict(list)
    for part in parts:
        if part.stack.start is not None:
            runs[part.stack.start].append(part)
    return runs


def shared_calendar(parts: Sequence[Part]) -> str:
    first = parts[0]
    for part in parts:
        if part.calendar != first.calendar and part.stack.calendar != first.stack.calendar:
            raise InputError(
                "mixed_calendars",
                f"{first.file} has the {first.calendar} calendar and {part.file} the {part.calendar}. "
                "Read them as separate datasets.",
            )
    return min(parts, key=lambda part: part.stack.times.min()).calendar


def require_alike(parts: Sequence[Part]) -> None:
    first = parts[0]
    for part in parts:
        if _measured(part) != _measured(first):
            raise InputError(
                "mixed_quantities",
                f"{_holding(first)}, but {_holding(part)}. Set `variable` or `level` to choose one, or "
                "give files of one quantity.",
            )
        if part.window is not first.window and not part.window.grid.matches(first.window.grid):
            raise InputError(
                "mixed_grids",
                f"{_covering(first)}, but {_covering(part)}. Set a `region` in which they have the same "
                "points, and a `resolution` if their points differ.",
            )


def _measured(part: Part) -> tuple[object, ...]:
    return (
        part.conversion.quantity,
        quantities.extreme(part.variable.name),
        part.daily_statistic,
        _aloft(part),
    )


def _aloft(part: Part) -> str:
    return "" if part.conversion.kind is quantities.PRESSURE else part.variable.aloft


def _holding(part: Part) -> str:
    details = [str(part.conversion.quantity), _aloft(part), part.variable.statistic]
    return f"{part.file} holds `{part.variable.name}` ({', '.join(filter(None, details))})"


def _covering(part: Part) -> str:
    grid = part.window.grid
    return f"{part.file} has {len(grid.lat)} x {len(grid.lon)} points over {grid.extent}"
