"""Every file's parts, described and found alike before any value is read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.readers import limits as limit
from ctc_engine.readers import notes
from ctc_engine.readers.maps import Source
from ctc_engine.readers.parts import Part, Target, blaming, describe, require_alike
from ctc_engine.readers.windows import Windows
from ctc_engine.specs.dataset import DatasetSpec, Limits


@contextmanager
def surveyed(
    sources: Sequence[Source], spec: DatasetSpec, limits: Limits, target: Target | None
) -> Iterator[tuple[list[Part], list[str]]]:
    """The parts, and notes on files passed over. The parts can be loaded until this is left.

    The most finely stored come first, so that the order given decides nothing.
    """
    if not sources:
        raise InputError("no_files", "There are no files to read. Give at least one.")
    with progress.stage("describing files", 0, 0.1):
        parts, remarks = _describe_all(sources, spec, limits, target)
    parts = _of_member(parts, spec.member)
    parts.sort(key=lambda p: (p.stack.resolution * p.conversion.scale, p.stack.times.min(), p.file))
    require_alike(parts)
    with progress.stage("reading values", 0.1, 1):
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
            described = describe(source, spec, limits, windows, target.quantity if target else None)
        except InputError as error:
            if error.code != "wrong_quantity":
                raise
            lacking[source.name] = error
            continue
        count += sum(len(part.stack.times) for part in described)
        with blaming(source.name):
            limit.require(limits, "max_steps", count, "With it, the files have {} time steps")
        parts += described
    if not parts:
        raise lacking[min(lacking)]
    if not lacking:
        return parts, []
    return parts, [f"Passed over {notes.naming(set(lacking))}, for lack of {parts[0].conversion.quantity}."]


def _of_member(parts: list[Part], member: int | None) -> list[Part]:
    if chosen := [part for part in parts if member in (None, part.member)]:
        return chosen
    raise InputError(
        "no_member",
        f"{notes.naming({part.file for part in parts})}: There is no member {member}. "
        f"Set `member` to one of {notes.numbers({part.member for part in parts})}.",
    )
