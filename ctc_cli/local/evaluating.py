"""`ctc evaluate`."""

from pathlib import Path
from typing import Any

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs, results
from ctc_cli.local.inputs import Input, Surface
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.specs.address import shown
from ctc_engine.specs.base import Spec
from ctc_engine.specs.evaluation import StabilitySpec


class Settings(Spec):
    stability: StabilitySpec | None = None


def evaluate(
    models: list[str],
    variables: list[Input],
    given: dict[str, Any],
    out: Path,
    surfaces: dict[str, Surface],
    report: bool,
) -> None:
    settings = Settings.model_validate(given).model_dump()
    names = [*[REPORT] * report, *results.TABLE_FILES]
    spared = inputs.paths([Input(models), *variables, *surfaces.values()])
    with out_folder.claimed(out, names, spared, "evaluation") as swap, printing.progress_bar():
        with progress.stage("reading", 0, 0.2):
            field, *others = inputs.read(variables)
        with progress.stage("", 0.2, 0.25):
            fitted = {shown(model): ctc.load(model, field, others=others) for model in models}
        with progress.stage("reading", 0.25, 0.3):
            weather = inputs.read_surfaces(surfaces)
        with progress.stage("", 0.3, 0.7 if report else 1):
            found = ctc.evaluate(fitted, surface=weather, **settings)
        with out_folder.writing(swap) as folder:
            results.write_evaluation(found.evaluation, folder)
            if report:
                with progress.stage("drawing", 0.7, 1):
                    found.report(folder / REPORT, "Circulation type evaluation")
    printing.notes(inputs.notes([field, *others], weather))
    printing.evaluation(found.evaluation)
    print(f"Wrote {f'{REPORT} and ' * report}the tables to {out}")
