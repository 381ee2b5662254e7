"""`ctc plot` and `life-cycles`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import pandas as pd
import typer

import ctc_engine as ctc
from ctc_cli import lines, printing
from ctc_cli.local import evaluating, inputs
from ctc_cli.local.inputs import Input, Surface
from ctc_cli.local.results import saving
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.address import shown
from ctc_engine.specs.base import Period, Spec
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.specs.style import Picture, Style
from ctc_engine.text import exports
from ctc_engine.text.figures import CLASSIFICATION_FIGURES, EVALUATION_FIGURES, RUN_FIGURES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LIFE_CYCLES = "life_cycles.csv"


class _Assigning(Spec):
    own_reference: Period | None = None


@dataclass(frozen=True)
class Viewed:
    """A model, and the files that are to be seen through it."""

    model: str
    data: Input
    settings: dict[str, Any]

    @cached_property
    def fitted(self) -> ctc.Fitted:
        return ctc.load(self.model)

    def days(self) -> dict[str, Any]:
        """The period only picks what is shown: a filter and a life cycle need the days beyond it."""
        reading = dict(self.data.reading)
        period = reading.pop("period", None)
        if not self.data.files:
            _refuse({"A reading option": reading, "--set": self.settings}, "needs files")
            return {"period": period}
        reference = _Assigning.model_validate(self.settings).own_reference
        return {"period": period, "days": self.typed(self.data.files, own_reference=reference, **reading)}

    def typed(self, files: list[str], **options: Any) -> pd.DataFrame:
        days = self.fitted.assign(files, **options)
        lines.notes(days.attrs["summary"].notes)
        return days


@dataclass(frozen=True)
class Plot(Viewed):
    name: str
    style: dict[str, Any]
    type: int | None
    analyses: list[str]
    past_runs: list[str]
    against: list[str]
    others: list[str]
    surfaces: dict[str, Surface]

    def save(self, out: Path) -> None:
        from ctc_engine.plots import render

        # The ending also keeps a slip from putting a figure in the place of a model or its data.
        if (format := out.suffix[1:].lower()) not in get_args(Picture):
            raise typer.BadParameter("give a file that ends in .png, .svg or .pdf", param_hint="--out")
        Style(**self.style)
        with replacing(out) as draft, printing.progress_bar():
            draft.write_bytes(render(self._figure(), format))
        print(f"Wrote {out}")

    def _figure(self) -> "Figure":
        name, files = self.name, self.data.files
        if name not in (names := CLASSIFICATION_FIGURES | RUN_FIGURES | EVALUATION_FIGURES):
            raise typer.BadParameter(f"no figure is called {name}; choose from {', '.join(names)}")
        scored = name in EVALUATION_FIGURES and (bool(files) or name not in CLASSIFICATION_FIGURES)
        unused = f"does not apply to {name}"
        if name not in RUN_FIGURES:
            _refuse({"--analyses": self.analyses, "--model-climatology": self.past_runs}, unused)
        if not scored:
            _refuse({"--against": self.against, "--other": self.others, "--surface": self.surfaces}, unused)
        if not files and (scored or name in RUN_FIGURES):
            raise typer.BadParameter(
                f"{name} needs the files of {'the training days' if scored else 'a run'}"
            )
        if scored:
            _refuse({"--type": self.type is not None}, unused)
            return self._evaluated().plot(name, **self.style)
        if name in RUN_FIGURES or name == "indices":
            subject = self._run() if name in RUN_FIGURES else self.days()
        else:
            _refuse({"--set": self.settings, "A reading option": not files and self.data.reading}, unused)
            _refuse({"A file": name != "composites" and files}, unused)
            subject = {"of": inputs.read([self.data])[0]} if files else {}
            lines.notes(inputs.notes(list(subject.values()), {}) if files else [])
        return self.fitted.plot(name, type=self.type, **subject, **self.style)

    def _run(self) -> dict[str, Any]:
        """The newest in the files."""
        spec = ForecastSpec.model_validate(self.settings).model_dump()
        spec |= {"model_climatology": self.past_runs or None, "earlier": self.analyses or None}
        runs = self.fitted.forecast(self.data.files, **spec, **self.data.reading)
        lines.notes(runs.attrs["runs"][-1].notes)
        newest = {"run": runs.loc[[runs.index.unique("start").max()]]}
        return (
            newest | {"days": self.typed(self.analyses)} if self.name == "plume" and self.analyses else newest
        )

    def _evaluated(self) -> "ctc.Findings":
        settings = evaluating.Settings.model_validate(self.settings).model_dump()
        field, *others = inputs.read(inputs.variables(self.data.files, self.data.reading, self.others))
        models = {
            shown(model): ctc.load(model, field, others=others) for model in (self.model, *self.against)
        }
        weather = inputs.read_surfaces(self.surfaces)
        lines.notes(inputs.notes([field, *others], weather))
        return ctc.evaluate(models, surface=weather, **settings)


def life_cycles(viewed: Viewed, out: Path | None) -> None:
    with saving(out, [_LIFE_CYCLES], [Input([viewed.model]), viewed.data], "life cycles") as save:
        rows = viewed.fitted.life_cycles(**viewed.days()).to_dict("records")
        dated = (row | {key: str(row[key])[:10] for key in ("onset", "maximum", "decay")} for row in rows)
        text = exports.life_cycles_as_csv(dated)
        save({_LIFE_CYCLES: text})
    print(f"Wrote {_LIFE_CYCLES} to {out}. Life cycles: {len(rows)}\n" if out else text, end="")


def _refuse(options: dict[str, object], why: str) -> None:
    for option, given in options.items():
        if given:
            raise typer.BadParameter(f"{option} {why}")
