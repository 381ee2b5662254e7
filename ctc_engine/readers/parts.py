"""Each file's part in the record: its chosen maps, and how they reach our grid and units."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.grid import TOLERANCE, Grid
from ctc_engine.readers import choice, formats, quantities
from ctc_engine.readers.maps import DAY, Source, Stack, Variable
from ctc_engine.specs.dataset import DatasetSpec, Limits

_GREGORIAN_REFORM = -152_384 * DAY


@dataclass(frozen=True, eq=False)
class Part:
    file: str
    variable: Variable
    passed_over: tuple[str, ...]
    """The file's other variables."""
    stack: Stack
    conversion: quantities.Conversion
    grid: Grid
    rows: np.ndarray
    columns: np.ndarray
    """Where the grid's rows and columns are in the stack."""

    @property
    def bounds(self) -> np.ndarray | None:
        """The time that each map covers. Bounds around an instant only say what lies nearest to it."""
        return None if self.variable.statistic == "point" else self.stack.bounds

    @property
    def calendar(self) -> str:
        modern = self.stack.calendar == "proleptic_gregorian" and self.stack.times.min() >= _GREGORIAN_REFORM
        return "standard" if modern else self.stack.calendar


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Put the file's name before any refusal raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(error.code, f"{file}: {error.detail}") from error.__cause__


def describe(source: Source, spec: DatasetSpec, limits: Limits) -> list[Part]:
    with blaming(source.name):
        with formats.open_file(source, limits) as file:
            held = file.variables()
            variable = choice.variable(held, spec)
            level = choice.level(variable, spec)
            stacks = [stack for stack in file.stacks(variable, level) if len(stack.times)]
        if not stacks:
            raise InputError("no_data", "Its time axis is empty.")
        conversion = quantities.conversion(variable, level, spec.units)
        others = tuple(other.name for other in held if other is not variable)
        return [
            Part(source.name, variable, others, stack, conversion, *_window(stack, spec)) for stack in stacks
        ]


def _window(stack: Stack, spec: DatasetSpec) -> tuple[Grid, np.ndarray, np.ndarray]:
    grid, rows, columns = Grid.arrange(stack.lat, stack.lon)
    repeated = (np.diff(grid.lat) <= TOLERANCE).any() or len(np.unique(stack.lon)) < len(stack.lon)
    if repeated or np.abs(grid.lat).max() > 90 or np.abs(stack.lon).max() > 720:
        raise InputError("invalid_coordinates", "Its latitudes or longitudes repeat, or are not in degrees.")
    if spec.region is None:
        return grid, rows, columns
    box, box_rows, box_columns = grid.crop(spec.region)
    return box, rows[box_rows], columns[box_columns]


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
        if part.conversion.quantity != first.conversion.quantity:
            raise InputError(
                "mixed_quantities",
                f"{_holding(first)}, but {_holding(part)}. Give files of one quantity, "
                "or set `variable`, `level` or `units`.",
            )
        if not part.grid.matches(first.grid):
            raise InputError(
                "mixed_grids",
                f"{_covering(first)}, but {_covering(part)}. Set a `region` in which they have the same "
                "points, or interpolate them to one grid.",
            )


def _holding(part: Part) -> str:
    quantity = part.conversion.quantity
    level = f" at {quantity.level:g} hPa" if quantity.level else ""
    return f"{part.file} holds {quantity.name}{level} in {quantity.units or 'no units'}"


def _covering(part: Part) -> str:
    return f"{part.file} has {len(part.grid.lat)} x {len(part.grid.lon)} points over {part.grid.extent}"
