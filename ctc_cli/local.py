"""`ctc classify` and `study`: the engine on this machine, with no server."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

import ctc_engine as ctc
from ctc_cli import printing
from ctc_engine import exports, progress
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.flat import TABLES
from ctc_engine.specs.study import StudySpec

_CATALOGUE, _COMPOSITES, _MODEL, _REPORT = "catalogue.csv", "composites.nc", "model.nc", "report.html"


def classify(
    files: list[Path],
    reading: dict[str, Any],
    given: dict[str, Any],
    out: Path,
    catalogue: Path | None,
    report: bool,
) -> None:
    spec = ClassificationSpec.model_validate(given).model_dump()
    method = spec.pop("method")
    out.mkdir(parents=True, exist_ok=True)
    with printing.progress_bar():
        with progress.stage("reading", 0, 0.2):
            field = ctc.read(files, **reading)
        with progress.stage("", 0.2, 0.65 if report else 1):
            fitted = ctc.fit(field, method.pop("name"), catalogue=catalogue, **spec, **method)
            _keep(fitted, out)
        if report:
            with progress.stage("", 0.65, 0.8):
                (result,) = ctc.evaluate(fitted).evaluation.results
            with progress.stage("drawing", 0.8, 1):
                fitted.report(out / _REPORT, result)
    printing.notes([*field.report().notes, *fitted.summary.notes])
    printing.types([dict(info) for info in fitted.classification.types], dict(fitted.summary))
    print(f"Wrote {_CATALOGUE}, {_COMPOSITES}, {_MODEL}{f' and {_REPORT}' * report} to {out}")


def study(
    files: list[Path],
    reading: dict[str, Any],
    given: dict[str, Any],
    out: Path,
    surfaces: list[Path],
    report: bool,
) -> None:
    StudySpec.model_validate(given)  # A bad spec is refused before any file is read.
    out.mkdir(parents=True, exist_ok=True)
    with printing.progress_bar():
        with progress.stage("reading", 0, 0.1):
            field = ctc.read(files, **reading)
        with progress.stage("", 0.1, 0.75):
            found = ctc.run_study(field, surface={str(path): path for path in surfaces}, **given)
        with progress.stage("writing", 0.75, 0.8):
            _keep_all(found, out)
        if report:
            with progress.stage("drawing", 0.8, 1):
                found.report(out / _REPORT)
    fits = (note for one in found.classifications.values() for note in one.summary.notes)
    printing.notes(dict.fromkeys([*field.report().notes, *fits]))
    printing.evaluation(found.evaluation)
    print(f"Wrote {f'{_REPORT}, ' * report}{_CATALOGUE}, the tables and each method's folder to {out}")


def _keep(fitted: ctc.Fitted, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    _clear(folder, _REPORT)
    (folder / _CATALOGUE).write_bytes(exports.days_as_csv(fitted.classification.catalogue.days()).encode())
    fitted.composites().to_netcdf(folder / _COMPOSITES)
    fitted.save(folder / _MODEL)


def _keep_all(found: "ctc.Findings", out: Path) -> None:
    _clear(out, _REPORT, *(f"{name}.csv" for name in TABLES))
    columns = {}
    for number, (label, fitted) in enumerate(progress.counted(list(found.classifications.items())), 1):
        name = "-".join([f"{number:02d}", *re.findall(r"\w+", label.lower())])
        _keep(fitted, out / name)
        columns[name] = fitted.catalogue["type"]
    catalogues = pd.DataFrame(columns).rename(index=lambda date: str(date)[:10])
    catalogues.to_csv(out / _CATALOGUE, index_label="date")
    for name, table in TABLES.items():
        if text := exports.table_as_csv(table(found.evaluation)):
            (out / f"{name}.csv").write_bytes(text.encode())


def _clear(folder: Path, *names: str) -> None:
    """If an earlier run wrote here, remove what this one may not replace, as it describes other types."""
    if (folder / _CATALOGUE).exists():
        for name in names:
            (folder / name).unlink(missing_ok=True)
