"""`ctc impact`."""

from pathlib import Path
from typing import Any

import typer

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs, results
from ctc_cli.local.inputs import Input
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.impact import MAX_LISTED, ImpactSpec
from ctc_engine.text.climate.impacts import TABLES, rows
from ctc_engine.text.exports import table_as_csv

_ARRAYS, _DISTRIBUTIONS = "impact.nc", "distributions.json"


def periods(texts: list[str] | None) -> list[dict[str, str | None]] | None:
    """Either end of each may be left empty."""
    ends = [text.split(",") for text in texts or ()]
    if len(ends) == 1 or any(len(pair) != 2 for pair in ends):
        raise typer.BadParameter("give it twice, as in 1961-01-01,1990-12-31", param_hint="--period")
    return [{"start": start or None, "end": end or None} for start, end in ends] or None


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
    with replacing(folder / _ARRAYS) as draft:
        found.arrays.to_netcdf(draft)
    if found.summary.series <= MAX_LISTED:
        tables = found.listed()
        for name in (name for name, table in tables if table):
            results.write(folder / f"{name}.csv", table_as_csv(rows(tables, name)))
        results.write(folder / _DISTRIBUTIONS, found.distributions.model_dump_json())
