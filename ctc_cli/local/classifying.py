"""`ctc classify` and `study`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

import ctc_engine as ctc
from ctc_cli import printing
from ctc_cli.local import inputs, results
from ctc_cli.local.inputs import Input, Surface
from ctc_cli.local.results import REPORT
from ctc_cli.output import out_folder
from ctc_cli.output.manifest import CLASSIFICATION
from ctc_engine import progress
from ctc_engine.interface.data import sources
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.tables.labels import read_days
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.methods import file_among
from ctc_engine.specs.study import StudySpec
from ctc_engine.text import exports

_CATALOGUE, _COMPOSITES, _MODEL = "catalogue.csv", "composites.nc", "model.nc"
OF_A_FIT = _CATALOGUE, _COMPOSITES, _MODEL


def classify(
    variables: list[Input],
    given: dict[str, Any],
    out: Path,
    files: dict[str, Any],
    report: bool,
    days: str | None = None,
    match: str | None = None,
) -> None:
    """`files` are those that a method's types may come from, and `days` one of dates to select."""
    spec = ClassificationSpec.model_validate(given)
    file = file_among(spec.method, **files)
    names = [*OF_A_FIT, *[REPORT] * report]
    spared = inputs.paths([*variables, Input(list(filter(None, [file, days, match])))])
    with out_folder.claimed(out, names, spared, CLASSIFICATION) as swap, printing.progress_bar():
        like = ctc.load(match) if match else None
        with progress.stage("reading", 0, 0.2):
            field, *others = inputs.read(variables)
        with progress.stage("", 0.2, 0.65 if report else 1):
            selection = dict(spec.selection) | {"dates": _listed(days, field.calendar)} if days else None
            fitted = ctc.fit(field, spec, others=others, selection=selection, match=like, **files)
        with out_folder.writing(swap) as folder:
            keep_with_report(fitted, folder, report)
    printing.notes([*inputs.notes([field, *others], {}), *fitted.summary.notes])
    tell(fitted, out, report)


def keep_with_report(fitted: ctc.Fitted, folder: Path, report: bool) -> None:
    """The report has the metrics if the training data is at hand."""
    _keep(fitted, folder)
    if report:
        with progress.stage("", 0.65, 0.8):
            result = None if fitted.field is None else ctc.evaluate(fitted).evaluation.results[0]
        with progress.stage("drawing", 0.8, 1):
            fitted.report(folder / REPORT, result)


def tell(fitted: ctc.Fitted, out: Path, report: bool) -> None:
    printing.types([dict(info) for info in fitted.classification.types], dict(fitted.summary))
    print(f"Wrote {_CATALOGUE}, {_COMPOSITES}, {_MODEL}{f' and {REPORT}' * report} to {out}")


def study(
    variables: list[Input], given: dict[str, Any], out: Path, surfaces: dict[str, Surface], report: bool
) -> None:
    methods = _folders(member.label for member in StudySpec.model_validate(given).members())
    names = [_CATALOGUE, *[REPORT] * report, *results.TABLE_FILES]
    names += [f"{method}/{name}" for method in methods for name in OF_A_FIT]
    spared = inputs.paths([*variables, *surfaces.values()])
    with out_folder.claimed(out, names, spared, CLASSIFICATION) as swap, printing.progress_bar():
        with progress.stage("reading", 0, 0.1):
            field, *others = inputs.read(variables)
        with progress.stage("reading", 0.1, 0.15):
            weather = inputs.read_surfaces(surfaces)
        with progress.stage("", 0.15, 0.75):
            found = ctc.run_study(field, others=tuple(others), surface=weather, **given)
        with out_folder.writing(swap) as folder:
            with progress.stage("writing", 0.75, 0.8):
                _keep_all(found, folder)
            if report:
                with progress.stage("drawing", 0.8, 1):
                    found.report(folder / REPORT)
    fits = (note for one in found.classifications.values() for note in one.summary.notes)
    printing.notes(dict.fromkeys([*inputs.notes([field, *others], weather), *fits]))
    printing.evaluation(found.evaluation)
    print(f"Wrote {f'{REPORT}, ' * report}{_CATALOGUE}, the tables and each method's folder to {out}")


def _listed(path: str, calendar: str) -> list[str]:
    with fetched(sources(path), Limits()) as (source,):
        return read_days(source, calendar, Limits())


def _folders(labels: Iterable[str]) -> list[str]:
    words = (re.findall(r"\w+", label.lower()) for label in labels)
    return ["-".join([f"{number:02d}", *own]) for number, own in enumerate(words, 1)]


def _keep(fitted: ctc.Fitted, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    results.write(folder / _CATALOGUE, exports.days_as_csv(fitted.classification.days()))
    results.write(folder / _COMPOSITES, fitted.composites())
    fitted.save(folder / _MODEL)


def _keep_all(found: "ctc.Findings", folder: Path) -> None:
    fits = dict(zip(_folders(found.classifications), found.classifications.values(), strict=True))
    for name in progress.counted(list(fits)):
        _keep(fits[name], folder / name)
    columns = {name: fitted.catalogue["type"] for name, fitted in fits.items()}
    catalogues = pd.DataFrame(columns).rename(index=lambda date: str(date)[:10])
    results.write(folder / _CATALOGUE, catalogues.to_csv(index_label="date"))
    results.write_evaluation(found.evaluation, folder)
