"""Lamb types at every grid point. Only a few days of them are ever in memory."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from ctc_engine import progress, threads
from ctc_engine.data import dates, lamb_file
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.data.lamb_file import NO_TYPE
from ctc_engine.errors import InputError
from ctc_engine.methods.predefined import lamb_rule
from ctc_engine.methods.predefined.lamb_rule import Stencil
from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.parallel import kernel, reproducible
from ctc_engine.specs.lamb import GALE, LEAST_LATITUDE, MOST_LATITUDE, gale_index
from ctc_engine.specs.lamb_grid import LambGridSpec, LambGridSummary
from ctc_engine.text.display import counted
from ctc_engine.workflows import memory
from ctc_engine.workflows.allowance import LOCAL, Allowance

_BLOCK = 2**17
"""Days times points that are typed together, and are one chunk of the file."""
_NEEDS = (
    f"A point needs data out to 10 degrees of latitude and 15 of longitude, and must lie {LEAST_LATITUDE} to "
    f"{MOST_LATITUDE} degrees from the equator."
)


@reproducible
def lamb_grid(field: Field, spec: LambGridSpec, path: Path, allowance: Allowance = LOCAL) -> LambGridSummary:
    """Write the types, the gales and their frequencies to a new NetCDF file."""
    lamb_rule.require_pressure(field.quantity, "Give maps of that.")
    days, grid = chosen_days(field, spec), chosen_grid(field, spec)
    rows, columns = _typable(field.grid, grid)
    allowance.limits.charge(0, 4 * len(days) * grid.size)
    memory.require(estimate(grid, spec), allowance.memory_bytes, "Narrow `region`, or raise the limit.")
    stencil = Stencil.of(field.grid, grid.lat[rows], grid.lon[columns])
    chunk = min(max(_BLOCK // grid.size, 1), len(days))
    blocks = parallel.blocks(len(days), chunk)

    def typed(some: slice) -> tuple[np.ndarray, np.ndarray, list[bytes]]:
        flow = stencil.flow(field.values, days[some])
        types, gales = lamb_rule.types(spec, flow), gale_index(flow.total, flow.vorticity) > GALE
        maps = np.full((2, chunk, *grid.shape), NO_TYPE, np.int8)
        _place(types, gales, rows, columns, maps)
        return types, gales, list(map(lamb_file.packed, maps))

    lamb_file.begin(path, spec, grid, field.dates[days], field.calendar, chunk)
    tally = np.zeros((spec.k + 1, len(rows), len(columns)), np.int32)
    with lamb_file.adding(path) as add, closing(threads.ahead(typed, blocks, 4 * threads.count())) as results:
        for some in progress.counted(blocks):
            types, gales, packed = next(results)
            _count(types, gales, tally)
            add(some.start, packed)
    counts = np.zeros((spec.k + 1, *grid.shape), np.int32)
    counts[:, rows[:, None], columns] = tally
    if not (held := counts[1:].sum(axis=0, dtype=np.int32)).any():
        raise InputError("too_little_area", f"Missing values leave no point with a type. {_NEEDS}")
    shares = ratio(counts, held)
    summary = _summary(field, spec, grid, field.dates[days], held, shares)
    lamb_file.finish(path, held, shares[1:], shares[0], summary)
    return summary


def chosen_days(field: Field, spec: LambGridSpec) -> np.ndarray:
    """As rows of the field."""
    months = np.isin(dates.months(field.dates), spec.months or range(1, 13))
    if not len(days := np.flatnonzero(dates.within(field.dates, spec.period) & months)):
        raise InputError(
            "empty_selection",
            f"No day lies in both `period` and `months`. The data runs from {dates.span(field.dates)}; "
            "choose days within that.",
        )
    return days


def chosen_grid(field: Field, spec: LambGridSpec) -> Grid:
    return field.grid.crop(spec.region)[0] if spec.region else field.grid


def estimate(grid: Grid, spec: LambGridSpec) -> int:
    """The peak in bytes, beyond the field: the counts and their shares, and the blocks in hand."""
    return memory.PROGRAM + 28 * (spec.k + 1) * grid.size + 64 * threads.count() * max(grid.size, _BLOCK)


def _typable(source: Grid, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of `grid` that the one-point method would take as a centre."""
    rows, columns = lamb_rule.reach(source, grid.lat, grid.lon)
    rows &= (np.abs(grid.lat) >= LEAST_LATITUDE) & (np.abs(grid.lat) <= MOST_LATITUDE)
    if not (rows.any() and columns.any()):
        remedy = "Give wider maps" if grid is source else "Move `region`, or give wider maps"
        detail = f"No point can be typed in {grid.extent}. {_NEEDS} {remedy}."
        raise InputError("region_outside_grid", detail)
    return np.flatnonzero(rows), np.flatnonzero(columns)


def _summary(
    field: Field, spec: LambGridSpec, grid: Grid, days: np.ndarray, held: np.ndarray, shares: np.ndarray
) -> LambGridSummary:
    typed = held > 0
    gales, *means = np.average(shares[:, typed], axis=1, weights=grid.area[typed.ravel()]).tolist()
    frequency = dict(zip(spec.names, means, strict=True))
    notes = lamb_rule.on_unclassified(spec, frequency.get("U", 0), "the days, over the area,")
    return LambGridSummary(
        days=len(days),
        start=dates.iso(days[0]),
        end=dates.iso(days[-1]),
        points=np.count_nonzero(typed),
        extent=Grid(grid.lat[typed.any(axis=1)], grid.lon[typed.any(axis=0)]).extent,
        frequency=frequency,
        gale_frequency=gales,
        notes=[*notes, *_on_gaps(field, days, held)],
    )


def _on_gaps(field: Field, days: np.ndarray, held: np.ndarray) -> Iterator[str]:
    if untyped := np.count_nonzero(held == 0):
        yield f"{untyped:,} of the {held.size:,} points have no type. {_NEEDS}"
    if partial := np.count_nonzero((held > 0) & (held < len(days))):
        yield (
            f"Missing values leave some days without a type at {counted(int(partial), 'point')}. "
            "The frequencies there are of the other days."
        )
    if provisional := len(field.provisional.intersection(days.tolist())):
        yield f"The data is provisional on {counted(provisional, 'day')}."


@kernel
def _place(
    types: np.ndarray, gales: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray
) -> None:
    for day in range(len(types)):
        for i, row in enumerate(rows):
            numbers, flags = out[0, day, row], out[1, day, row]
            for j, column in enumerate(columns):
                if types[day, i, j]:
                    numbers[column], flags[column] = types[day, i, j], gales[day, i, j]


@kernel
def _count(types: np.ndarray, gales: np.ndarray, counts: np.ndarray) -> None:
    """By type's number, with the gales at 0."""
    for row in range(types.shape[1]):
        for day in range(len(types)):
            for column, number in enumerate(types[day, row]):
                counts[number, row, column] += number > 0
            for column, gale in enumerate(gales[day, row]):
                counts[0, row, column] += gale
