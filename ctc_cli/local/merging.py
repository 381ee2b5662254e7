"""`ctc merge`."""

from pathlib import Path

import typer

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import classifying, inputs
from ctc_cli.local.inputs import Input
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_cli.output.manifest import CLASSIFICATION
from ctc_engine import progress
from ctc_engine.specs.merge import MergeSpec


def merge(model: str, given: list[str], variables: list[Input], out: Path, report: bool) -> None:
    """`variables` are the training files, if there are any."""
    spec, names = _spec(given), [*classifying.OF_A_FIT, *[REPORT] * report]
    spared = inputs.paths([Input([model]), *variables])
    with out_folder.claimed(out, names, spared, CLASSIFICATION) as swap, printing.progress_bar():
        with progress.stage("reading", 0, 0.2):
            field, *others = inputs.read(variables) if variables else [None]
        with progress.stage("merging", 0.2, 0.65 if report else 1):
            fitted = ctc.load(model, field, others=others).merge(spec.merge)
        with out_folder.writing(swap) as folder:
            classifying.keep_with_report(fitted, folder, report)
    printing.notes(fitted.summary.notes)
    classifying.tell(fitted, out, report)


def _spec(given: list[str]) -> MergeSpec:
    groups: dict[str, list[int | str]] = {}
    for one in given:
        name, _, types = one.rpartition("=")
        if not name or not types.strip(", ") or name in groups:
            raise typer.BadParameter(
                f"give each group once, as in Westerly=1,4; not {one!r}", param_hint="--group"
            )
        groups[name] = list(filter(None, map(str.strip, types.split(","))))
    return MergeSpec(merge=groups)
