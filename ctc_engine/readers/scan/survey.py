"""Every file's parts, described and found alike before any value is read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.readers import quantities, wording
from ctc_engine.readers.formats import addresses, archives, detection
from ctc_engine.readers.formats.cf import handles
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.refusals import blaming, require_files, require_within
from ctc_engine.readers.regrid.windows import Windows
from ctc_engine.readers.scan import sorting
from ctc_engine.readers.scan.choice import Choice
from ctc_engine.readers.scan.parts import Part, Target, require_alike
from ctc_engine.specs.dataset import DatasetSpec, Limits


class _Described(NamedTuple):
    file: str
    choice: Choice
    rank: int
    parts: Sequence[Part] = ()
    refusal: InputError | None = None


@contextmanager
def surveyed(
    sources: Sequence[Source], spec: DatasetSpec, limits: Limits, target: Target | None
) -> Iterator[tuple[list[Part], list[str]]]:
    """The parts, and notes on files passed over. The parts can be loaded until this is left.

    The most finely stored come first, so that the order given decides nothing.
    """
    require_files(sources)
    with addresses.fetched(sources, limits) as at_hand, archives.unpacked(at_hand, limits) as files:
        files, papers = sorting.maps_among(files)
        with progress.stage("describing files", 0, 0.1):
            parts, remarks = _describe_all(files, spec, limits, target)
        parts = _of_member(parts, spec.member)
        parts.sort(key=lambda p: (p.resolution, p.stack.times.min(), p.file))
        require_alike(parts)
        with progress.stage("reading values", 0.1, 1), handles.shared():
            yield parts, [*remarks, *papers]


def _describe_all(
    sources: Sequence[Source], spec: DatasetSpec, limits: Limits, target: Target | None
) -> tuple[list[Part], list[str]]:
    windows = Windows(spec, limits, target.grid if target else None)
    found: list[_Described] = []
    steps: Counter[int] = Counter()
    for source in progress.counted(sources):
        with blaming(source.name), detection.open_file(source, limits) as file:
            found.append(_describe(source.name, file, Choice(file.variables(), spec, target), windows))
            steps[found[-1].rank] += sum(len(part.stack.times) for part in found[-1].parts)
            require_within(limits, "max_steps", steps[min(steps)], "With it, the files have {} time steps")
    best = min(one.rank for one in found)
    ours = [one for one in found if one.rank == best]
    for one in sorted(ours, key=lambda one: one.file):
        if one.refusal:
            with blaming(one.file):
                raise one.refusal
    parts = [part for one in ours for part in one.parts]
    meant = ours[0].choice.meant()
    for one in found:
        if one.rank != best and spec.variable and (twin := one.choice.holds_under_another_name(meant)):
            raise InputError(
                "no_variable",
                f"{one.file}: It has no `{spec.variable}`, but its `{twin.name}` is the same quantity. "
                f"To read both, set `quantity` to `{parts[0].conversion.quantity.name}` in place of "
                "`variable`. Otherwise leave the file out.",
            )
    if others := {one.file for one in found if one.rank != best}:
        return parts, [f"Passed over {wording.naming(others)}, for lack of {parts[0].conversion.quantity}."]
    return parts, []


def _describe(name: str, file: File, choice: Choice, windows: Windows) -> _Described:
    """A refusal is kept for later, as the file may turn out to hold only other variables than ours."""
    try:
        parts = _parts(name, file, choice, windows)
    except InputError as error:
        return _Described(name, choice, choice.rank, refusal=error)
    return _Described(name, choice, choice.rank, parts)


def _parts(name: str, file: File, choice: Choice, windows: Windows) -> list[Part]:
    variable, kind, level = choice.meant()
    stacks = [stack for stack in file.stacks(variable, level) if len(stack.times)]
    if not stacks:
        raise InputError("no_data", "Its time axis is empty.")
    conversion = quantities.conversion(variable, kind, level, choice.spec.units)
    # With a target, the caller has the training days to judge heights by.
    if (
        kind is quantities.HEIGHT
        and conversion.scale == 1
        and not (level or choice.spec.units or choice.target)
    ):
        conversion = replace(conversion, may_be_geopotential=True)
    others = tuple(other.name for other in choice.held if other is not variable)
    return [Part(name, variable, others, one, conversion, windows.on(one.lat, one.lon)) for one in stacks]


def _of_member(parts: list[Part], member: int | None) -> list[Part]:
    if chosen := [part for part in parts if member in (None, part.member)]:
        return chosen
    raise InputError(
        "no_member",
        f"{wording.naming({part.file for part in parts})}: There is no member {member}. "
        f"Set `member` to one of {wording.numbers({part.member for part in parts})}.",
    )
