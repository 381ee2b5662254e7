"""Evaluations and studies, as tables, figures and a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctc_engine.classification.classification import Classification
from ctc_engine.errors import InputError
from ctc_engine.evaluation.evaluate import Subject
from ctc_engine.evaluation.separability import Surface
from ctc_engine.evaluation.training_data import require_same_selection
from ctc_engine.interface.data import Data, field_of, read
from ctc_engine.interface.fitted import Fitted, training_field, with_field
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.evaluation import Evaluation, StabilitySpec, SurfaceSpec
from ctc_engine.specs.presets import PRESETS
from ctc_engine.specs.study import StudySpec
from ctc_engine.text.tables import TABLES
from ctc_engine.workflows import evaluating, study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Surfaces = Mapping[str, Data | dict[str, Any]]
"""By name: the data, or `{"data": ..., "region": ..., "by": ...}`."""


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    classifications: dict[str, Fitted]
    evaluation: Evaluation
    spec: dict[str, Any]
    featured: tuple[str, str] | None = None

    def __repr__(self) -> str:
        return repr(self.metrics)

    @property
    def metrics(self) -> pd.DataFrame:
        """For the whole year, by classification."""
        return pd.DataFrame(
            [{"label": r.label, **dict(r.metrics)} for r in self.evaluation.results]
        ).set_index("label")

    def table(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise InputError(
                "unknown_table", f"No table is called `{name}`. Choose from {', '.join(TABLES)}."
            )
        return pd.DataFrame(TABLES[name](self.evaluation))

    def plot(self, name: str, *, pair: tuple[str, str] | None = None) -> "Figure":
        from ctc_engine.plots import evaluation_figure  # Matplotlib is slow to import.

        return evaluation_figure(name, self.evaluation, self._plain, pair=pair or self.featured)

    def report(self, path: str | PathLike[str], title: str = "Circulation type study") -> None:
        from ctc_engine.report import evaluation_report

        settings = next(iter(self.classifications.values())).settings(self.spec)
        page = evaluation_report(
            self.evaluation, self._plain, title=title, settings=settings, featured=self.featured
        )
        with replacing(path) as draft:
            draft.write_text(page, "utf-8")

    @property
    def _plain(self) -> dict[str, Classification]:
        return {label: one.classification for label, one in self.classifications.items()}


def evaluate(
    fitted: Fitted | Mapping[str, Fitted],
    *,
    data: Data | None = None,
    others: Sequence[Data] = (),
    surface: Surfaces | None = None,
    stability: dict[str, int] | None = None,
) -> Findings:
    """Score one classification, or several by label and against each other."""
    if isinstance(fitted, Fitted):
        fitted = {str(fitted.classification.model.spec.method.name): fitted}
    named = dict(fitted)
    if (field := training_field(data, others)) is not None:
        named = {label: with_field(one, field) for label, one in named.items()}
    subjects = []
    for label, one in named.items():
        if one.field is None:
            raise InputError(
                "no_dataset",
                f"{label} was loaded from a file, which holds no training days to score. "
                "Give the data that it was trained on as `data`.",
            )
        if stability:
            require_same_selection(one.classification, one.field)
        subjects.append(Subject(label, label, one.classification, one.field))
    found = evaluating.evaluate(
        subjects, _surfaces(surface), StabilitySpec(**stability) if stability else None
    )
    specs = {label: one.classification.model.spec.model_dump(mode="json") for label, one in named.items()}
    return Findings(named, found, {"classifications": specs, "stability": stability})


def run_study(
    data: Data, *, surface: Surfaces | None = None, others: tuple[Data, ...] = (), **spec: Any
) -> Findings:
    """Fit and evaluate a `preset`, or a list of `methods`. The options are those of `POST /studies`."""
    asked, field = StudySpec(**spec), field_of(data, others)
    found = study.run_study(field, asked, _surfaces(surface))
    fitted = {label: Fitted(one, field) for label, one in found.classifications.items()}
    featured = tuple(PRESETS[asked.preset]["featured"]) if asked.preset else None
    return Findings(fitted, found.evaluation, asked.model_dump(mode="json"), featured)


def _surfaces(given: Surfaces | None) -> list[Surface]:
    options = {
        name: dict(one) if isinstance(one, dict) else {"data": one} for name, one in (given or {}).items()
    }
    return [Surface(name, read(one.pop("data")), SurfaceSpec(**one)) for name, one in options.items()]
