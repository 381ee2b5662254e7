"""Evaluations and studies, as tables, figures and a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic import TypeAdapter

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import recipe
from ctc_engine.errors import InputError
from ctc_engine.evaluation.evaluate import Subject
from ctc_engine.evaluation.separability import Surface
from ctc_engine.evaluation.training_data import require_same_selection
from ctc_engine.interface.data import Data, field_of, fields_of, read
from ctc_engine.interface.fitted import Fitted
from ctc_engine.interface.fitting import training_field, with_field
from ctc_engine.interface.reporting import settings_of, write_report
from ctc_engine.readers.refusals import blaming
from ctc_engine.specs.evaluation import Conclusions, Evaluation, StabilitySpec, SurfaceSpec
from ctc_engine.specs.presets import PRESETS
from ctc_engine.specs.study import StudySpec
from ctc_engine.specs.style import Style
from ctc_engine.text.display import printable
from ctc_engine.text.tables import TABLES
from ctc_engine.workflows import evaluating, study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SurfaceData(SurfaceSpec):
    """Weather that the types should separate, and where to take it."""

    data: Any


Surfaces = Mapping[str, Data | SurfaceData | dict[str, Any]]


class _ShownEvaluation(Evaluation):
    """In full, one runs to many pages."""

    def __repr__(self) -> str:
        labels = printable(", ".join(self.labels.values()), 36)
        return f"<Evaluation of {labels}: {', '.join(Evaluation.model_fields)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What `evaluate` and `run_study` found.

    Attributes
    ----------
    classifications : dict
        Each `Fitted`, by its label.
    evaluation : Evaluation
        Every figure, as a pydantic model: `results`, `comparisons`, `rankings`, `choice_of_k`,
        `conclusions` and `chance`.

    Examples
    --------
    >>> ctc.evaluate(fitted).evaluation
    <Evaluation of ward: results, comparisons, rankings, choice_of_k, conclusions, chance>
    """

    classifications: dict[str, Fitted]
    evaluation: Evaluation
    spec: dict[str, Any]
    featured: tuple[str, str] | None = None

    def __repr__(self) -> str:
        return repr(self.metrics.rename(index=lambda label: printable(label, 70)))

    def _repr_html_(self) -> str:
        return self.metrics.to_html()

    @property
    def conclusions(self) -> Conclusions:
        """What was classified and what was found, in the plain sentences that open the report.

        Returns
        -------
        Conclusions
            It prints as text. `data`, `preprocessing`, `findings`, `left_out` and `terms` are lists of
            sentences, and `winners` gives the labels to look at first, each with the reason.

        Examples
        --------
        >>> ctc.evaluate(fitted).conclusions.findings[0][:27]
        'With 3 types, ward explains'
        """
        assert self.evaluation.conclusions
        return self.evaluation.conclusions

    @property
    def metrics(self) -> pd.DataFrame:
        """The internal metrics, for the whole year.

        Returns
        -------
        pandas.DataFrame
            By label: `days`, `ev`, `edr`, `pcr`, `pseudo_f`, `wsd`, `silhouette` and `distance_ratio`.
            `wsd` is in the field's units, and the other metrics have none.

        Examples
        --------
        >>> bool(0 < ctc.evaluate(fitted).metrics.ev["ward"] < 1)
        True
        """
        return pd.DataFrame(
            [{"label": r.label, **dict(r.metrics)} for r in self.evaluation.results]
        ).set_index("label")

    def table(self, name: str) -> pd.DataFrame:
        """Give one table of the results.

        Parameters
        ----------
        name : str
            `metrics`, `runs`, `persistence`, `transitions`, `frequency`, `separability`, `stability`,
            `comparisons`, `agreement`, `rankings`, `choice_of_k` or `chance`.

        Returns
        -------
        pandas.DataFrame
            The rows of the CSV file of that name. It is empty if the evaluation had no such part.

        Examples
        --------
        >>> len(ctc.evaluate(fitted).table("transitions"))
        9
        """
        if name not in TABLES:
            raise InputError(
                "unknown_table", f"No table is called `{name}`. Choose from {', '.join(TABLES)}."
            )
        return pd.DataFrame(TABLES[name](self.evaluation))

    def plot(self, name: str, *, pair: tuple[str, str] | None = None, **style: Any) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `region`, `edr_pcr`, `metrics_by_k`, `choice_of_k`, `score_correlations`, `spells`, `seasonality`,
            `boxplots`, `stability_coarsen`, `stability_every`, `agreement` or `similarity`.
        pair : two labels, optional
            The rows and the columns of `agreement`.
        **style
            `projection`, `levels`, `interval`, `columns`, `width` and `letters`, as in docs/figures.md.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> ctc.evaluate(fitted).plot("spells").savefig("spells.svg")
        """
        from ctc_engine.plots import evaluation_figure, styled  # Matplotlib is slow to import.

        with styled(Style(**style)):
            return evaluation_figure(name, self.evaluation, self._plain, pair=pair or self.featured)

    def report(self, path: str | PathLike[str], title: str = "Circulation type study") -> None:
        """Write the tables, figures and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        title : str
            The page's heading.

        Examples
        --------
        >>> ctc.evaluate(fitted).report("study.html")
        """
        from ctc_engine.report import evaluation_report

        settings = settings_of(self.spec, next(iter(self.classifications.values())).field)
        page = evaluation_report(
            self.evaluation, self._plain, title=title, settings=settings, featured=self.featured
        )
        write_report(path, page)

    @property
    def _plain(self) -> dict[str, Classification]:
        return {label: one.classification for label, one in self.classifications.items()}


def evaluate(
    fitted: Fitted | Mapping[str, Fitted],
    *,
    data: Data | None = None,
    others: Sequence[Data] = (),
    surface: Surfaces | None = None,
    stability: StabilitySpec | dict[str, int] | None = None,
) -> Findings:
    """Score classifications on their training days, and against each other.

    Parameters
    ----------
    fitted : Fitted, or a dict of them by label
        One alone is labelled by its method.
    data : data, optional
        What they were all trained on, for models that were loaded without it. It is checked as in `load`.
    others : list of data
        The further variables of `data`.
    surface : dict, optional
        Weather that the types should separate, by name: its data; or a `SurfaceData`, or a dict, of `data`,
        `region` (degrees) and `by` (`mean` or `point`).
    stability : StabilitySpec or dict, optional
        Refit on means of `coarsen` x `coarsen` points, or on `every` nth day, and see which days keep their
        types. A loaded model's data may then hold no further days that a refit would learn from.

    Returns
    -------
    Findings
        The metrics, tables and figures.

    Examples
    --------
    >>> lamb = ctc.fit(maps[:90], ctc.Jenkinson(centre=ctc.Centre(lat=50, lon=-5)))
    >>> south = ctc.SurfaceData(data=maps, region=ctc.Region(south=35, north=45, west=-10, east=0))
    >>> found = ctc.evaluate({"Ward": fitted, "Lamb": lamb}, surface={"Iberia": south})
    >>> found.metrics.index.tolist()
    ['Ward', 'Lamb']
    """
    if isinstance(fitted, Fitted):
        fitted = {str(fitted.classification.model.spec.method.name): fitted}
    named = dict(fitted)
    refits = StabilitySpec.model_validate(stability) if stability else None
    surfaces = _surfaces(surface)
    if (field := training_field(data, others)) is not None:
        named = {label: with_field(one, field, label) for label, one in named.items()}
    subjects = []
    for label, one in named.items():
        if one.field is None:
            raise InputError(
                "no_dataset",
                f"{label} was loaded from a file, which holds no training days to score. "
                "Give the data that it was trained on as `data`.",
            )
        if refits:
            with blaming(label):
                require_same_selection(one.classification, one.field)
        subjects.append(Subject(label, label, one.classification, one.field))
    found = _ShownEvaluation(**dict(evaluating.evaluate(subjects, surfaces, refits)))
    specs = {label: recipe(one.classification) for label, one in named.items()}
    return Findings(named, found, {"classifications": specs, "stability": refits and fields_of(refits)})


def run_study(
    data: Data,
    spec: StudySpec | None = None,
    *,
    surface: Surfaces | None = None,
    others: Sequence[Data] = (),
    **options: Any,
) -> Findings:
    """Fit several methods to the same days, and evaluate them together.

    Parameters
    ----------
    data : data
        The maps, as in `fit`.
    spec : StudySpec, optional
        The options as one object. Keywords take the place of its fields.
    surface : dict, optional
        As in `evaluate`.
    others : list of data
        As in `fit`.
    **options
        Those of `POST /studies`: a `preset` or a list of `methods`; and `selection`, `preprocessing`, `seed`,
        `regimes` and `stability`.
        A method is its spec, a `StudyMethod` or a dict. The last two may give a `label`,
        a list for `k`, and a `pca` in place of the study's, where None means whole maps.

    Returns
    -------
    Findings
        With a classification for each method and size.

    Examples
    --------
    >>> methods = [ctc.Ward(k=4), {"name": "pct", "k": [2, 4], "pca": None}]
    >>> list(ctc.run_study(maps, methods=methods, preprocessing={"pca": 5}).classifications)
    ['ward k=4', 'pct k=2', 'pct k=4']
    """
    asked, field = StudySpec(**fields_of(spec) | options), field_of(data, others)
    found = study.run_study(field, asked, _surfaces(surface))
    fitted = {label: Fitted(one, field) for label, one in found.classifications.items()}
    featured = tuple(PRESETS[asked.preset]["featured"]) if asked.preset else None
    return Findings(
        fitted, _ShownEvaluation(**dict(found.evaluation)), asked.model_dump(mode="json"), featured
    )


def _surfaces(given: Surfaces | None) -> list[Surface]:
    options = {
        name: one if isinstance(one, dict | SurfaceData) else {"data": one}
        for name, one in (given or {}).items()
    }
    checked = TypeAdapter(dict[str, SurfaceData]).validate_python(options)
    return [Surface(name, read(one.data), one.part(SurfaceSpec)) for name, one in checked.items()]
