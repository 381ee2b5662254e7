"""`ctc impact`."""

from pathlib import Path
from typing import Any

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs, results
from ctc_cli.local.inputs import Input
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.specs.impact import MAX_LISTED, ImpactSpec
from ctc_engine.text.climate.impacts import TABLES, rows

_ARRAYS, _DISTRIBUTIONS = "impact.nc", "distributions.json"


def impact(model: str, data: Input, given: dict[str, Any], out: Path, report: bool) -> None:
    spec = ImpactSpec.model_validate(given)
    names = [*[REPORT] * report, _ARRAYS, _DISTRIBUTIONS, *(f"{name}.csv" for name in TABLES)]
    spared = inputs.paths([Input([model]), data])
    with out_folder.claimed(out, names, spared, "impact") as swap, printing.progress_bar():
        fitted = ctc.load(model)
        with progress.stage("reading", 0, 0.3):
            (weather,) = inputs.read([data])
        with progress.stage("measuring", 0.3, 0.8 if report else 1):
            found = fitted.impact(weather, **dict(spec))
        with out_folder.writing(swap) as folder:
            _write(found, folder)
            if report:
                with progress.stage("drawing", 0.8, 1):
                    found.report(folder / REPORT)
            written = sorted(path.name for path in folder.iterdir())
    printing.notes(weather.report().notes)
    print(*found.findings, f"Wrote {', '.join(written)} to {out}", sep="\n")


def _write(found: ctc.Impact, folder: Path) -> None:
    results.write(folder / _ARRAYS, found.arrays)
    if found.summary.series <= MAX_LISTED:
        tables = found.listed()
        results.write_tables({name: rows(tables, name) for name, table in tables if table}, folder)
        results.write(folder / _DISTRIBUTIONS, found.distributions.model_dump_json())
