"""Files as one daily record."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.readers import wording
from ctc_engine.readers.load.record import Record, require_affordable
from ctc_engine.readers.maps import DAY, Source, stamp
from ctc_engine.readers.scan.parts import Part, Target, by_start
from ctc_engine.readers.scan.survey import surveyed
from ctc_engine.specs.dataset import DatasetSpec, Limits


def read(
    sources: Sequence[Source],
    spec: DatasetSpec = DatasetSpec(),  # noqa: B008 (frozen)
    *,
    folder: Path | None = None,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    target: Target | None = None,
) -> Field:
    """The daily field in these files, which may come in any order and layout.

    With `folder`, the values are streamed to a file there and mapped read-only; without, they are in
    memory. Raises `InputError` wherever the files and the spec leave the right answer in doubt.
    The NetCDF library is not thread-safe, so a process must read in one thread at a time.
    """
    with surveyed(sources, spec, limits, target) as (parts, remarks):
        _require_one_member(parts)
        # A run that never gets past its start is an analysis.
        runs = {t: run for t, run in by_start(parts).items() if any((p.stack.times > t).any() for p in run)}
        _require_apart(runs)
        record = Record.of([_provisional(p) if p.stack.start in runs else p for p in parts], spec)
        require_affordable([record], limits)
        field = record.load(folder)
    if runs:
        first = stamp(min(runs), field.calendar)
        which = f"the run of {first}" if len(runs) == 1 else f"{len(runs):,} runs from {first} on"
        remarks.append(f"Read a forecast, {which} UTC, so its days are provisional.")
    return replace(field, notes=(*field.notes, *remarks), forecast=_beyond_first_day(record))


def _beyond_first_day(record: Record) -> frozenset[int]:
    steps = record.steps
    starts = np.array([np.inf if part.stack.start is None else part.stack.start for part in record.parts])
    middles = (steps.start + steps.end) // 2
    beyond = middles[middles - starts[steps.part[steps.first_map[:-1]]] >= DAY]
    return frozenset(dates.from_ordinals(beyond // DAY, record.calendar).tolist())


def _require_one_member(parts: Sequence[Part]) -> None:
    if len(members := {part.member for part in parts}) > 1:
        raise InputError(
            "ambiguous_member",
            f"{wording.naming({part.file for part in parts})}: It is an ensemble of {len(members)} members. "
            f"Set `member` to one of {wording.numbers(members)}, or type it as a forecast.",
        )


def _require_apart(runs: dict[int, list[Part]]) -> None:
    times = {start: np.concatenate([part.stack.times for part in run]) for start, run in runs.items()}
    for earlier, later in pairwise(sorted(runs, key=lambda start: times[start].min())):
        if times[later].min() <= times[earlier].max():
            files, calendar = {part.file for part in runs[earlier] + runs[later]}, runs[later][0].calendar
            raise InputError(
                "overlapping_runs",
                f"{wording.naming(files)}: The forecast runs of {stamp(earlier, calendar)} and "
                f"{stamp(later, calendar)} overlap, so they are not one record. "
                "Type them as forecasts, or give one run.",
            )


def _provisional(part: Part) -> Part:
    return replace(part, stack=replace(part.stack, provisional=np.ones(len(part.stack.times), bool)))
