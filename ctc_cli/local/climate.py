"""`ctc trends` and `project`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs, results
from ctc_cli.local.inputs import Input
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.specs.projection import ProjectionSpec
from ctc_engine.text.climate import projections as projection_text
from ctc_engine.text.climate import trends as trend_text
from ctc_engine.text.climate.table import Table
from ctc_engine.text.display import printable

_JSON, _MAPS = "results.json", "composites.nc"
_LONGEST_LINE = 2000


def trends(model: str, data: Input, out: Path | None, report: bool) -> None:
    reading = dict(data.reading)
    period = reading.pop("period", None)

    def study() -> ctc.TrendStudy:
        with progress.stage("measuring", 0, 0.5):
            return ctc.load(model).trend_study(data.files or None, period=period, **reading)

    with printing.progress_bar():
        if out is None:
            found, written = study(), []
        else:
            spared = inputs.paths([Input([model]), data])
            with out_folder.claimed(out, _names(trend_text.TABLES, report), spared, "trends") as swap:
                found = study()
                with out_folder.writing(swap) as folder:
                    written = _write(found, trend_text.TABLES, folder, report)
    _tell(found, written, out)


def project(model: str, models: dict[str, Input], given: dict[str, Any], out: Path, report: bool) -> None:
    spec, tables = ProjectionSpec.model_validate(given), projection_text.TABLES
    names, spared = [*_names(tables, report), _MAPS], inputs.paths([Input([model]), *models.values()])
    with out_folder.claimed(out, names, spared, "projection") as swap, printing.progress_bar():
        with progress.stage("", 0, 0.8 if report else 1):
            data = {label: {"data": one.files, **one.reading} for label, one in models.items()}
            found = ctc.load(model).project(data, **dict(spec))
        with out_folder.writing(swap) as folder:
            results.write(folder / _MAPS, found.composites)
            written = _write(found, tables, folder, report)
    _tell(found, written, out)


def _names(tables: Mapping[str, Table], report: bool) -> list[str]:
    return [*[REPORT] * report, _JSON, *(f"{name}.csv" for name in tables)]


def _write(
    found: ctc.TrendStudy | ctc.ModelStudy, tables: Mapping[str, Table], folder: Path, report: bool
) -> list[str]:
    results.write(folder / _JSON, found.result.model_dump_json())
    results.write_tables({name: table.rows(found.result) for name, table in tables.items()}, folder)
    if report:
        with progress.stage("drawing", 0.8, 1):
            found.report(folder / REPORT)
    return sorted(path.name for path in folder.iterdir())


def _tell(found: ctc.TrendStudy | ctc.ModelStudy, written: list[str], out: Path | None) -> None:
    printing.notes(printable(note, _LONGEST_LINE) for note in found.result.notes)
    for sentence in found.findings:
        print(printable(sentence, _LONGEST_LINE))
    if written:
        print(f"Wrote {', '.join(written)} to {out}")
