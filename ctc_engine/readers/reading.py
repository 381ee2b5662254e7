"""The reading path: describe every file, plan the days, check the cost, and only then read values."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.field import VALUES, Field
from ctc_engine.readers import limits as limit
from ctc_engine.readers import means, notes, output, rain
from ctc_engine.readers.days import Days, plan
from ctc_engine.readers.loading import StepLoader
from ctc_engine.readers.maps import Source
from ctc_engine.readers.parts import Part, blaming, describe, require_alike, shared_calendar
from ctc_engine.readers.quantities import RAIN
from ctc_engine.readers.steps import Steps, join
from ctc_engine.readers.tally import Tally
from ctc_engine.specs.dataset import DatasetSpec, Limits


def read(
    sources: Sequence[Source],
    spec: DatasetSpec = DatasetSpec(),  # noqa: B008 (frozen)
    *,
    folder: Path | None = None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
) -> Field:
    """The daily field in these files, which may come in any order and layout.

    With `folder`, the values are streamed to a file there and mapped read-only; without, they are in
    memory. Raises `InputError` wherever the files and the spec leave the right answer in doubt.
    The NetCDF library is not thread-safe, so a process must read in one thread at a time.
    """
    with progress.stage("describing files", 0, 0.1):
        parts = _describe_all(sources, spec, limits)
    first, files = parts[0], notes.naming({part.file for part in parts})
    calendar, points = shared_calendar(parts), first.grid.size
    steps = join(parts, spec.accumulation, files)
    with blaming(files):
        days = plan(steps, calendar, spec.period)
        _require_affordable(steps, days, points, limits)

    tally = Tally(points)
    with progress.stage("reading values", 0.1, 1), StepLoader(parts, steps) as loader:
        blocks = means.blocks(days, loader, points)
        if first.conversion.kind is RAIN:
            blocks = rain.checked(blocks, files, units_declared=bool(spec.units))
        rows = tally.values(blocks, files)
        if folder is None:
            values = output.to_memory(rows, len(days.dates), points)
        else:
            values = output.to_file(rows, folder / VALUES, points)
    return Field(
        values=values,
        dates=np.array(tally.dates, np.int32),
        calendar=calendar,
        grid=first.grid,
        quantity=first.conversion.quantity,
        variable=first.variable.name,
        provisional=frozenset(tally.provisional),
        notes=(
            *notes.on_files(parts, spec),
            *notes.on_steps(steps, days, loader),
            *notes.on_gaps(days, tally),
        ),
        span=(int(days.span[0]), int(days.span[-1])),
    )


def _describe_all(sources: Sequence[Source], spec: DatasetSpec, limits: Limits) -> list[Part]:
    """The files' parts, the most finely stored first, so that the order given decides nothing."""
    if not sources:
        raise InputError("no_files", "There are no files to read. Give at least one.")
    parts: list[Part] = []
    count = 0
    for source in progress.counted(sources):
        described = describe(source, spec, limits)
        count += sum(len(part.stack.times) for part in described)
        with blaming(source.name):
            limit.require(limits, "max_steps", count, "With it, the files have {} time steps")
        parts += described
    parts.sort(
        key=lambda part: (part.stack.resolution * part.conversion.scale, part.stack.times.min(), part.file)
    )
    require_alike(parts)
    return parts


def _require_affordable(steps: Steps, days: Days, points: int, limits: Limits) -> None:
    maps = int(np.diff(steps.first_map)[np.unique(days.step)].sum())
    limit.require(limits, "max_points", points, "A map has {} points")
    limit.require(limits, "max_decoded_bytes", 4 * points * maps, "The maps to be read come to {} bytes")
    limit.require(limits, "max_field_bytes", 4 * points * len(days.dates), "The field would take {} bytes")
