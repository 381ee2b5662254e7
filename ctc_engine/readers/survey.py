"""Every file's parts, described and found alike before any value is read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.readers import archives, choice, formats, notes, quantities
from ctc_engine.readers.cf import handles
from ctc_engine.readers.maps import Source
from ctc_engine.readers.parts import Part, Target, require_alike
from ctc_engine.readers.refusals import blaming, require_files, require_within
from ctc_engine.readers.windows import Windows
from ctc_engine.specs.dataset import DatasetSpec, Limits, Quantity


@contextmanager
def surveyed(
    sources: Sequence[Source], spec: DatasetSpec, limits: Limits, target: Target | None
) -> Iterator[tuple[list[Part], list[str]]]:
    """The parts, and notes on files passed over. The parts can be loaded until this is left.

    The most finely stored come first, so that the order given decides nothing.
    """
    require_files(sources)
    with archives.unpacked(sources, limits) as files:
        with progress.stage("describing files", 0, 0.1):
            parts, remarks = _describe_all(files, spec, limits, target)
        parts = _of_member(parts, spec.member)
        parts.sort(key=lambda p: (p.resolution, p.stack.times.min(), p.file))
        require_alike(parts)
        with progress.stage("reading values", 0.1, 1), handles.shared():
            yield parts, remarks


def _describe_all(
    sources: Sequence[Source], spec: DatasetSpec, limits: Limits, target: Target | None
) -> tuple[list[Part], list[str]]:
    windows = Windows(spec, limits, target.grid if target else None)
    parts: list[Part] = []
    lacking: dict[str, InputError] = {}
    count = 0
    for source in progress.counted(sources):
        try:
            described = _describe(source, spec, limits, windows, target.quantity if target else None)
        except InputError as error:
            if error.code != "wrong_quantity":
                raise
            lacking[source.name] = error
            continue
        count += sum(len(part.stack.times) for part in described)
        with blaming(source.name):
            require_within(limits, "max_steps", count, "With it, the files have {} time steps")
        parts += described
    if not parts:
        raise lacking[min(lacking)]
    if not lacking:
        return parts, []
    return parts, [f"Passed over {notes.naming(set(lacking))}, for lack of {parts[0].conversion.quantity}."]


def _describe(
    source: Source, spec: DatasetSpec, limits: Limits, windows: Windows, wanted: Quantity | None
) -> list[Part]:
    with blaming(source.name):
        with formats.open_file(source, limits) as file:
            held = file.variables()
            variable, level = choice.meant(held, spec, wanted)
            stacks = [stack for stack in file.stacks(variable, level) if len(stack.times)]
        if not stacks:
            raise InputError("no_data", "Its time axis is empty.")
        conversion = quantities.conversion(variable, level, spec.units)
        # With a target, the caller has the training days to judge heights by.
        in_metres = conversion.kind is quantities.HEIGHT and conversion.scale == 1
        if in_metres and not (level or spec.units or wanted):
            conversion = replace(conversion, may_be_geopotential=True)
        others = tuple(other.name for other in held if other is not variable)
        return [
            Part(source.name, variable, others, stack, conversion, windows.on(stack.lat, stack.lon))
            for stack in stacks
        ]


def _of_member(parts: list[Part], member: int | None) -> list[Part]:
    if chosen := [part for part in parts if member in (None, part.member)]:
        return chosen
    raise InputError(
        "no_member",
        f"{notes.naming({part.file for part in parts})}: There is no member {member}. "
        f"Set `member` to one of {notes.numbers({part.member for part in parts})}.",
    )
