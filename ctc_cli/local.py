"""`ctc classify` and `study`: the engine on this machine, with no server."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.output import out_folder
from ctc_engine import progress
from ctc_engine.interface.data import sources
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.study import StudySpec
from ctc_engine.text import exports
from ctc_engine.text.tables import TABLES

_CATALOGUE, _COMPOSITES, _MODEL, _REPORT = "catalogue.csv", "composites.nc", "model.nc", "report.html"
_OF_A_FIT = _CATALOGUE, _COMPOSITES, _MODEL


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
    names = [*_OF_A_FIT, *[_REPORT] * report]
    inputs = _paths([*files, catalogue] if catalogue else files)
    with out_folder.claimed(out, names, inputs) as swap, printing.progress_bar():
        with progress.stage("reading", 0, 0.2):
            field = ctc.read(files, **reading)
        with progress.stage("", 0.2, 0.65 if report else 1):
            fitted = ctc.fit(field, method.pop("name"), catalogue=catalogue, **spec, **method)
        with out_folder.writing(swap) as folder:
            _keep(fitted, folder)
            if report:
                with progress.stage("", 0.65, 0.8):
                    (result,) = ctc.evaluate(fitted).evaluation.results
                with progress.stage("drawing", 0.8, 1):
                    fitted.report(folder / _REPORT, result)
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
    methods = _folders(member.label for member in StudySpec.model_validate(given).members())
    # Which tables have rows is known only after the work, so all their names must be free.
    names = [_CATALOGUE, *[_REPORT] * report, *(f"{table}.csv" for table in TABLES)]
    names += [f"{method}/{name}" for method in methods for name in _OF_A_FIT]
    with out_folder.claimed(out, names, _paths([*files, *surfaces])) as swap, printing.progress_bar():
        with progress.stage("reading", 0, 0.1):
            field = ctc.read(files, **reading)
        with progress.stage("", 0.1, 0.75):
            found = ctc.run_study(field, surface={str(path): path for path in surfaces}, **given)
        with out_folder.writing(swap) as folder:
            with progress.stage("writing", 0.75, 0.8):
                _keep_all(found, folder)
            if report:
                with progress.stage("drawing", 0.8, 1):
                    found.report(folder / _REPORT)
    fits = (note for one in found.classifications.values() for note in one.summary.notes)
    printing.notes(dict.fromkeys([*field.report().notes, *fits]))
    printing.evaluation(found.evaluation)
    print(f"Wrote {f'{_REPORT}, ' * report}{_CATALOGUE}, the tables and each method's folder to {out}")


def _paths(patterns: list[Path]) -> list[Path]:
    return [source.path for source in sources(patterns)]


def _folders(labels: Iterable[str]) -> list[str]:
    words = (re.findall(r"\w+", label.lower()) for label in labels)
    return ["-".join([f"{number:02d}", *own]) for number, own in enumerate(words, 1)]


def _keep(fitted: ctc.Fitted, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    _write(folder / _CATALOGUE, exports.days_as_csv(fitted.classification.days()))
    composites = fitted.composites()
    with replacing(folder / _COMPOSITES) as draft:
        composites.to_netcdf(draft)
    fitted.save(folder / _MODEL)


def _keep_all(found: "ctc.Findings", folder: Path) -> None:
    fits = dict(zip(_folders(found.classifications), found.classifications.values(), strict=True))
    for name in progress.counted(list(fits)):
        _keep(fits[name], folder / name)
    columns = {name: fitted.catalogue["type"] for name, fitted in fits.items()}
    catalogues = pd.DataFrame(columns).rename(index=lambda date: str(date)[:10])
    _write(folder / _CATALOGUE, catalogues.to_csv(index_label="date"))
    for name, table in TABLES.items():
        if text := exports.table_as_csv(table(found.evaluation)):
            _write(folder / f"{name}.csv", text)


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
