"""Files as forecast runs: a daily record for each start and member."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np

from ctc_engine import progress
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.readers import wording
from ctc_engine.readers.load.record import Record, require_affordable
from ctc_engine.readers.maps import DAY, Source, stamp
from ctc_engine.readers.scan.parts import Part, Target, by_start, shared_calendar
from ctc_engine.readers.scan.survey import surveyed
from ctc_engine.specs.dataset import DatasetSpec, Limits

_NO_DAY = ("empty_selection", "no_complete_day", "no_data")

Key = tuple[int, int]
"""A run's start, and a member's number."""


@dataclass(frozen=True)
class Run:
    start: str
    """YYYY-MM-DDTHH:MM, in UTC."""
    members: dict[int, Field]
    """The control, or a deterministic run, is member 0."""
    notes: tuple[str, ...] = ()


def read_runs(
    sources: Sequence[Source],
    spec: DatasetSpec = DatasetSpec(),  # noqa: B008 (frozen)
    *,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    target: Target | None = None,
) -> list[Run]:
    """The runs in these files, by start. A member or a run without one whole day is left out, and noted."""
    records: dict[Key, Record] = {}
    failures: dict[Key, InputError] = {}
    fields: dict[int, dict[int, Field]] = defaultdict(dict)
    with surveyed(sources, spec, limits, target) as (parts, remarks):
        calendar = shared_calendar(parts)
        for key, own in _by_member(parts).items():
            with _excused(key, failures):
                records[key] = Record.of(own, spec)
        if records:
            require_affordable(list(records.values()), limits)
        for key in progress.steps(list(records)):
            with _excused(key, failures):
                fields[key[0]][key[1]] = records[key].load()
    runs = {start: _on_equal_terms(start, members, records) for start, members in fields.items()}
    if not runs:
        raise failures[min(failures)]
    for (start, number), error in sorted(failures.items()):
        what = f"member {number} of the run" if start in runs else "the run"
        remarks.append(f"Left out {what} of {stamp(start, calendar)}. {error.detail}")
    return [
        Run(stamp(start, calendar), members, tuple(dict.fromkeys([*_notes(members), *remarks])))
        for start, members in runs.items()
        if members
    ]


def _by_member(parts: Sequence[Part]) -> dict[Key, list[Part]]:
    if undated := {part.file for part in parts if part.stack.start is None}:
        raise InputError(
            "not_a_forecast",
            f"{wording.naming(undated)}: It gives no start time of a forecast run, so it has no leads. "
            "Add a `forecast_reference_time` coordinate; or if it is an analysis, assign its days instead.",
        )
    grouped = defaultdict(list)
    for start, run in by_start(parts).items():
        for part in run:
            grouped[start, part.member].append(part)
    return dict(sorted(grouped.items()))


@contextmanager
def _excused(key: Key, failures: dict[Key, InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.code not in _NO_DAY:
            raise
        failures[key] = error


def _on_equal_terms(start: int, members: dict[int, Field], records: dict[Key, Record]) -> dict[int, Field]:
    """Drop a member's day that has fewer steps than most have. Alone, its loss may pass for a cadence."""
    steps = {number: records[start, number].steps for number in members}
    counts = {number: Counter(((s.start + s.end) // 2 // DAY).tolist()) for number, s in steps.items()}
    days = set().union(*counts.values())
    usual = {day: median_low(own[day] for own in counts.values() if day in own) for day in days}
    kept = {}
    for number, field in members.items():
        if short := [day for day, count in counts[number].items() if count < usual[day]]:
            whole = ~np.isin(dates.ordinals(field.dates, field.calendar), short)
            field = replace(field, values=field.values[whole], dates=field.dates[whole])
        if len(field.dates):
            kept[number] = field
    return kept


def _notes(members: dict[int, Field]) -> Iterator[str]:
    """Each of the members' notes once, and the days on which some are missing."""
    holders = defaultdict(set)
    every = np.unique(np.concatenate([field.dates for field in members.values()]))
    for number, field in members.items():
        for note in field.notes:
            holders[note].add(number)
        if len(absent := np.setdiff1d(every, field.dates)):
            holders[f"No whole day on {wording.ranges(absent, every)}."].add(number)
    for note, numbers in holders.items():
        label = f"Member{'s' * (len(numbers) > 1)} {wording.numbers(numbers)}"
        yield note if len(numbers) == len(members) else f"{label}: {note}"
