"""`ctc outlook` and `verify`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

import ctc_engine as ctc
from ctc_cli import lines
from ctc_cli.local.inputs import Input
from ctc_cli.local.predicting import forecast_rows
from ctc_cli.local.results import Save, saving
from ctc_engine import plots
from ctc_engine.interface.data import sources
from ctc_engine.prediction.conform import read_for
from ctc_engine.readers.refusals import blaming
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.impact import Distributions
from ctc_engine.specs.outlook import OutlookSpec
from ctc_engine.specs.verification import VerificationSpec
from ctc_engine.text import exports
from ctc_engine.text.display import printable
from ctc_engine.text.figures import SKILL_FIGURES
from ctc_engine.workflows.allowance import LOCAL

_OUTLOOK_FILES = "outlook.csv", "impacts.csv"
_SKILL_FILES = "scores.csv", "reliability.csv", "forecast.csv"
_SHOWN = {
    "outlook.csv": ["days", "name", "share", "calibrated_share", "climatology", "change", "occurs", "lasts"],
    "impacts.csv": ["mean", "anomaly", "q10", "q90", "units", "event_chance", "usual_event_chance"],
    "scores.csv": ["cases", "brier", "climatology_skill", "calibrated_skill", "against_skill", "hit_rate"],
}


@dataclass
class Desk:
    """What both commands read."""

    model: str
    runs: Input
    analyses: list[Input]
    past: list[str]
    out: Path | None

    def outlook(self, given: dict[str, Any], impact: Path | None) -> None:
        spec = OutlookSpec.model_validate(given)
        weather = _distributions(impact) if impact else None
        with self._saving(_OUTLOOK_FILES, "outlook", [str(impact)] if impact else []) as save:
            fitted, days, (raw,) = self._read()
            runs = fitted.calibrate(raw, days)
            tables = [fitted.outlook(runs, **dict(spec))]
            tables += [fitted.expected_impact(runs, weather, window=spec.window)] if weather else []
            named = dict(zip(_OUTLOOK_FILES, tables, strict=False))
            save({name: _csv(table) for name, table in named.items()})
        self._tell(named, [*tables[-1].attrs["notes"], *raw.attrs["runs"][-1].notes])

    def verify(self, given: dict[str, Any], against: list[str]) -> None:
        spec = VerificationSpec.model_validate(given)
        figures = [f"{name}.png" for name in SKILL_FIGURES]
        with self._saving([*_SKILL_FILES, *figures], "verification", against) as save:
            fitted, days, (runs, *rival) = self._read(against)
            found = fitted.verify(runs, days, against=rival or None, **dict(spec))
            if not found.skill.leads:
                raise ctc.InputError("no_cases", f"{' '.join(found.skill.notes)} Check --analyses.")
            notes = [*found.skill.notes, *(note for run in runs.attrs["runs"] for note in run.notes)]
            if self.out:
                calibrated = exports.table_as_csv(forecast_rows(fitted.calibrate(runs, days))).encode()
                contents = _csv(found.table), _csv(found.reliability), calibrated
                files = dict(zip(_SKILL_FILES, contents, strict=True))
                for name, file in zip(SKILL_FIGURES, figures, strict=True):
                    try:
                        files[file] = plots.render(found.plot(name), "png")
                    except ctc.InputError as error:
                        notes.append(f"No {file}: {error.detail}")
                save(files)
        self._tell({"scores.csv": found.table}, notes)

    def _read(self, *others: list[str]) -> tuple[ctc.Fitted, pd.DataFrame | None, list[pd.DataFrame]]:
        """The analysed days, and the runs of this system and of any others."""
        fitted, maps = ctc.load(self.model), None
        if self.analyses:
            reading = self.analyses[0].reading
            if any(one.reading != reading for one in self.analyses):
                raise ctc.InputError("invalid_request", "Give all the --analyses the same fields.")
            files = sources([file for one in self.analyses for file in one.files])
            with blaming("--analyses"):
                maps = read_for(
                    fitted.classification.model.preparation, files, DatasetSpec(**reading), LOCAL.limits
                )
        systems = [(self.runs.files, self.past), *((files, []) for files in others if files)]
        runs = [
            fitted.forecast(files, model_climatology=past or None, earlier=maps, **self.runs.reading)
            for files, past in systems
        ]
        return fitted, fitted.assign(maps) if maps else None, runs

    def _saving(self, names: Sequence[str], kind: str, more: list[str]) -> AbstractContextManager[Save]:
        spared = [Input([self.model, *self.past, *more]), self.runs, *self.analyses]
        return saving(self.out, names, spared, kind)

    def _tell(self, tables: dict[str, pd.DataFrame], notes: list[str]) -> None:
        lines.notes(notes)
        if self.out:
            print(f"Wrote the results to {self.out}.")
            return
        for name, table in tables.items():
            shown = table[[one for one in _SHOWN[name] if one in table]].dropna(axis=1, how="all")
            print(shown.reset_index().map(_cell).to_string(index=False), end="\n\n")


def _cell(value: object) -> str:
    return f"{value:.3f}".replace("nan", "") if isinstance(value, float) else printable(str(value))


def _csv(table: pd.DataFrame) -> bytes:
    flat = table.reset_index()
    return exports.table_as_csv(flat.astype(object).where(flat.notna(), None).to_dict("records")).encode()


def _distributions(folder: Path) -> Distributions:
    try:
        return Distributions.model_validate_json((folder / "distributions.json").read_bytes())
    except (OSError, ValidationError):
        raise ctc.InputError(
            "no_impact", f"{folder} has no distributions.json to read. Give the --out of `ctc impact`."
        ) from None
