"""One classification: fit it, look at it, keep it, and type new days with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
import xarray as xr

from ctc_engine.classification import model_file, regime_series
from ctc_engine.classification.classification import Classification
from ctc_engine.data.field import Field
from ctc_engine.data.frames import days_frame, life_cycles_frame
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.evaluation.training_data import require_training_days
from ctc_engine.interface import tables
from ctc_engine.interface.climate.projections import Models, ModelStudy, find_projection
from ctc_engine.interface.climate.trends import TrendStudy, find_trends
from ctc_engine.interface.data import Data, Raw, field_of, fields_of, sources
from ctc_engine.interface.desk import Desk
from ctc_engine.interface.impact import Impacts
from ctc_engine.interface.writing import replacing
from ctc_engine.prediction import history
from ctc_engine.readers import Source
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.refusals import blaming
from ctc_engine.remote import copies
from ctc_engine.specs.address import shown
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import (
    ClassificationSpec,
    Preprocessing,
    Regimes,
    Selection,
    Summary,
    require_distinct,
)
from ctc_engine.specs.dataset import DatasetSpec, Limits
from ctc_engine.specs.evaluation import Result
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.specs.methods import AnyMethod, Method
from ctc_engine.specs.projection import ProjectionSpec
from ctc_engine.specs.recipes import RecipeName
from ctc_engine.specs.style import Style
from ctc_engine.text.exports import with_names
from ctc_engine.workflows import fitting, predicting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MethodGiven: TypeAlias = str | AnyMethod | ClassificationSpec


@dataclass(frozen=True, eq=False, repr=False)
class Fitted(Desk, Impacts):
    """One classification, as `fit` and `load` give it.

    Attributes
    ----------
    field : Field or None
        What it was trained on. A saved model does not hold it.

    Examples
    --------
    >>> fitted  # doctest: +ELLIPSIS
    <ward: 3 types, 90 days, explained variance 0...>
    """

    classification: Classification
    field: Field | None = None
    """What it was trained on. Evaluating needs it, and a saved model does not hold it."""

    def __repr__(self) -> str:
        name, summary = self.classification.model.spec.method.name, self.summary
        return f"<{name}: {summary.k} types, {summary.days} days, explained variance {summary.ev:.3f}>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self)[1:-1])}</p>{self.types.to_html(max_rows=30)}"

    @property
    def summary(self) -> Summary:
        """The classification in figures.

        Returns
        -------
        Summary
            `days`, `points`, `k`, `ev` (the explained variance, from 0 to 1), the method's `diagnostics`,
            and `notes` on what was masked or left out.

        Examples
        --------
        >>> fitted.summary.days, fitted.summary.units
        (90, 'hPa')
        """
        return self.classification.summary

    @property
    def catalogue(self) -> pd.DataFrame:
        """Each training day's type.

        Returns
        -------
        pandas.DataFrame
            By date: `type` (from 1), its `name`, `status`, `distance` from its composite (the weighted root
            mean square, in the field's units), `runner_up`, `outlier`, `flags`, `reason`, and any indices.

        Examples
        --------
        >>> sorted(set(fitted.catalogue.type.tolist()))
        [1, 2, 3]
        """
        return days_frame(self.classification.days(), self.summary.calendar)

    @property
    def types(self) -> pd.DataFrame:
        """The types.

        Returns
        -------
        pandas.DataFrame
            By type: `name`, `days`, `frequency` (from 0 to 1) and `character`.

        Examples
        --------
        >>> fitted.types.name.tolist()
        ['Type 1', 'Type 2', 'Type 3']
        """
        return pd.DataFrame(map(dict, self.classification.types)).set_index("type")

    def composites(self, of: Data | None = None) -> xr.Dataset:
        """Average the maps of each type.

        Parameters
        ----------
        of : data, optional
            Maps of any quantity and grid, on some of the training days. By default, those classified.

        Returns
        -------
        xarray.Dataset
            `mean` and `anomaly` by `type`, `lat` and `lon`, in the field's units; `days` and `frequency`.
            With `of`, also `spread`, the anomalies' standard deviation, and from six years on `significant`.

        Examples
        --------
        >>> fitted.composites()["anomaly"].shape
        (3, 9, 15)
        """
        return self.classification.composites(None if of is None else field_of(of))

    def renamed(self, names: dict[int, str]) -> "Fitted":
        """Name some of the types.

        Parameters
        ----------
        names : dict
            A name for each type's number. No two types may share one.

        Returns
        -------
        Fitted
            A copy with those names.

        Examples
        --------
        >>> fitted.renamed({2: "Blocking"}).types.name.tolist()
        ['Type 1', 'Blocking', 'Type 3']
        """
        if unknown := set(names) - set(self.types.index):
            raise InputError("unknown_type", f"The types run from 1 to {self.summary.k}, so not {unknown}.")
        types = [
            one.model_copy(update={"name": names.get(one.type, one.name)})
            for one in self.classification.types
        ]
        require_distinct(types, names)
        return replace(self, classification=replace(self.classification, types=types))

    def assign(
        self,
        data: Data,
        *,
        own_reference: Period | dict[str, str] | None = None,
        earlier: Data | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """Type new days by the frozen rule.

        Parameters
        ----------
        data : data
            Maps of the variables that were classified, on any grid that covers the region.
        own_reference : Period or dict, optional
            For a climate model: take anomalies from its own climatology of this period, to remove its bias.
        earlier : data, optional
            The analyses before these days, which a sequence, a filter or a life cycle needs. The model
            itself holds those that end its training record.
        **reading
            The options of `read`. Of data that has been read, only `period`.

        Returns
        -------
        pandas.DataFrame
            As `catalogue`. A day that cannot be typed has a `reason`. `attrs["summary"]` has the days'
            frequency and persistence, and the training days'.

        Examples
        --------
        >>> days = fitted.assign(maps, period=ctc.Period(start="2001-04-01"))
        >>> len(days), days.attrs["summary"].training.days
        (30, 90)
        """
        spec = AssignmentSpec.model_validate({"own_reference": own_reference})
        result = predicting.assign(
            self.classification, _new(data), DatasetSpec(**reading), spec, recall=self._recalling(earlier)
        )
        days = days_frame(with_names(result.days(), self.classification.types), result.summary.calendar)
        days.attrs["summary"] = result.summary
        return days

    def forecast(
        self,
        data: Raw | Sequence[Raw],
        *,
        expected_members: int | None = None,
        expected_days: int | None = None,
        allow_gaps: bool = False,
        model_climatology: Raw | Sequence[Raw] | None = None,
        earlier: Data | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """Turn ensemble runs into each type's probability.

        Parameters
        ----------
        data : path, pattern, address, xarray object, or a list of them
            One or more runs, with their members.
        expected_members : int, optional
            Refuse a run in which any day has fewer members.
        expected_days : int, optional
            Refuse a run with fewer whole days.
        allow_gaps : bool
            Take a run that lacks a day between its first and its last.
        model_climatology : as `data`, optional
            Ten years or more of that model's runs. Their mean error by lead is removed.
        earlier : data, optional
            The analyses from which the members continue, as in `assign`.
        **reading
            The options of `read`.

        Returns
        -------
        pandas.DataFrame
            By the run's `start` (UTC) and the `date`, a column for each type: its share of the members,
            from 0 to 1. `attrs["runs"]` has the members' types too.

        Examples
        --------
        >>> run = synthetic.ensemble(synthetic.pressure(days=5), members=4)
        >>> fitted.forecast(run, expected_members=4).shape
        (5, 3)
        """
        asked = ForecastSpec(
            expected_members=expected_members, expected_days=expected_days, allow_gaps=allow_gaps
        )
        past = [] if model_climatology is None else sources(model_climatology)
        runs = predicting.forecast(
            self.classification,
            sources(data),
            DatasetSpec(**reading),
            asked,
            past,
            recall=self._recalling(earlier),
        )
        shares = {(run.start, day.date): list(day.probabilities.values()) for run in runs for day in run.days}
        table = pd.DataFrame(shares, index=self.types.index).T.rename_axis(["start", "date"])
        table.attrs["runs"] = runs
        return table

    def _recalling(self, earlier: Data | None) -> history.Recall:
        return (
            history.nothing if earlier is None else predicting.recalling(self.classification, _new(earlier))
        )

    def life_cycles(
        self, days: pd.DataFrame | None = None, *, period: Period | dict[str, str] | None = None
    ) -> pd.DataFrame:
        """List the spells in which a regime's index stays above the threshold. It needs `regimes`.

        Parameters
        ----------
        days : pandas.DataFrame, optional
            Days as `assign` gives them. By default, the training days.
        period : Period or dict, optional
            Keep those that reach into it.

        Returns
        -------
        pandas.DataFrame
            By onset: `type`, `name`, the dates of `onset`, `maximum` and `decay`, `days`, and the `peak`
            index in standard deviations. One that meets a gap or a provisional day is not `complete`.

        Examples
        --------
        >>> regimes = ctc.fit(maps, "ward", k=3, regimes={"min_days": 3})
        >>> bool(regimes.life_cycles().query("complete").days.min() >= 3)
        True
        """
        found, within = self.classification, Period.model_validate(period or {})
        held = tables.catalogue_of(days, found) or found.catalogue
        cycles = regime_series.listed(held, found.types, found.model.spec.regimes, within)
        return life_cycles_frame([vars(cycle) for cycle in cycles], held.calendar)

    def trends(
        self, data: Data | None = None, *, period: Period | dict[str, str] | None = None, **reading: Any
    ) -> pd.DataFrame:
        """Find each type's trend in frequency: Sen's slope and the Mann-Kendall test, on complete seasons.

        Parameters
        ----------
        data : data, optional
            Maps of further days, which extend the training days as published ones do on a server.
        period : Period or dict, optional
            Only these days. A season that it cuts is incomplete.
        **reading
            The options of `read`, for `data`.

        Returns
        -------
        pandas.DataFrame
            By `season` (DJF, MAM, JJA, SON and `year`) and `type`: `slope` in percentage points a decade, its
            95% interval from `slope_low` to `slope_high`, `p`, `p_adjusted`, `significant` at a false
            discovery rate of 5% over the table, the number of `seasons`, and the `mean` frequency.
            Under six seasons there is no `p`.

        Examples
        --------
        >>> decade = ctc.fit(synthetic.pressure(days=3652, step=10), "kmeans", k=3, restarts=1)
        >>> decade.trends().seasons.xs(1, level="type").to_dict()
        {'DJF': 9, 'MAM': 10, 'JJA': 10, 'SON': 10, 'year': 10}
        """
        return self.trend_study(data, period=period, **reading).table()

    def trend_study(
        self, data: Data | None = None, *, period: Period | dict[str, str] | None = None, **reading: Any
    ) -> TrendStudy:
        """Find the trends in frequency and in persistence, and test the transitions against chance.

        Parameters
        ----------
        data : data, optional
            As in `trends`.
        period : Period or dict, optional
            As in `trends`.
        **reading
            The options of `read`, for `data`.

        Returns
        -------
        TrendStudy
            The findings, tables, figures and report.

        Examples
        --------
        >>> len(fitted.trend_study(maps).table("transitions"))
        9
        """
        within = Period.model_validate(period or {})
        found = find_trends(self.classification, data, within, DatasetSpec(**reading))
        settings = self.settings(self.classification.model.spec.model_dump(mode="json"))
        return TrendStudy(found, self.classification, settings | {"period": within.model_dump()})

    def project(
        self,
        models: Models,
        *,
        own_reference: Period | dict[str, str] | None = None,
        periods: Sequence[Period | dict[str, str]] | None = None,
        **reading: Any,
    ) -> ModelStudy:
        """Hold climate models against the training days of the same months, and find their change.

        Parameters
        ----------
        models : dict
            Each model's or member's data, by its label, on any grid and in any calendar. A historical run and
            a scenario go in one list. A dict of `data` and options of `read` gives a label its own options.
        own_reference : Period or dict, optional
            Take each model's anomalies from its own climatology of this period, which removes its mean bias.
            Its future days take that same climatology.
        periods : two of Period or dict, optional
            Give the bias in the first, and the change from the first to the second. Without them the bias is
            of `own_reference`, or else of all days up to 20 years after the training days.
        **reading
            The options of `read`, for every label.

        Returns
        -------
        ModelStudy
            The findings, tables, composites, figures and report. A model that cannot be used raises
            `InputError`, which begins with its label.

        Examples
        --------
        >>> model = synthetic.pressure(days=730, step=5, seed=1)
        >>> found = fitted.project({"Model": model}, periods=[{"end": "2001-12-31"}, {"start": "2002-01-01"}])
        >>> found.table.bias.shape, found.models.months["Model"]
        ((3,), '1 2 3')
        """
        spec = ProjectionSpec.model_validate({"own_reference": own_reference, "periods": periods})
        settings = self.settings(self.classification.model.spec.model_dump(mode="json"))
        found = find_projection(self.classification, self.field, models, spec, reading)
        return ModelStudy(*found, self.classification, settings | {"projection": spec.model_dump()})

    def plot(
        self,
        name: str = "composites",
        *,
        type: int | None = None,
        of: Data | None = None,
        days: pd.DataFrame | None = None,
        period: Period | dict[str, str] | None = None,
        run: pd.DataFrame | None = None,
        **style: Any,
    ) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `composites`, `frequency`, `seasonality`, `calendar`, `spells`, `transitions`,
            `score_correlations`, `eofs`, `scree` or `indices`; and of a `run`, `probabilities` or `plume`.
        type : int, optional
            Draw the composite of this type alone.
        of : data, optional
            Draw the composites of these maps, as in `composites`.
        days : pandas.DataFrame, optional
            For `indices` and `plume`: days as `assign` gives them, in place of the training days.
        period : Period or dict, optional
            For `indices`: up to ten years. By default, the last half year.
        run : pandas.DataFrame, optional
            One run, as `forecast` gives it.
        **style
            `projection`, `levels`, `interval`, `columns`, `width` and `letters`, as in docs/figures.md.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> fitted.plot("frequency").savefig("frequency.svg")
        >>> fitted.plot(projection="polar", levels=[-8, -4, -1, 1, 4, 8]).savefig("types.pdf")
        """
        from ctc_engine.plots import classification_figure, styled  # Matplotlib is slow to import.

        with styled(Style(**style)):
            maps = None if of is None else self.composites(of)
            return classification_figure(
                name,
                self.classification,
                type=type,
                maps=maps,
                days=tables.catalogue_of(days, self.classification),
                period=None if period is None else Period.model_validate(period),
                run=None if run is None else tables.run_of(run),
            )

    def report(
        self, path: str | PathLike[str], result: Result | None = None, title: str = "Circulation types"
    ) -> None:
        """Write the types, figures and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        result : Result, optional
            Its entry in `Findings.evaluation.results`, to add the metrics.
        title : str
            The page's heading.

        Examples
        --------
        >>> fitted.report("types.html", title="Early 2001")
        """
        from ctc_engine.report import classification_report

        settings = self.settings(self.classification.model.spec.model_dump(mode="json"))
        page = classification_report(self.classification, title=title, settings=settings, result=result)
        with replacing(path) as draft:
            draft.write_text(page, "utf-8")

    def settings(self, spec: dict[str, Any]) -> dict[str, Any]:
        dataset = self.field and self.field.report().model_dump(mode="json")
        return {"spec": spec, "dataset": dataset, "software": model_file.software()}

    def save(self, path: str | PathLike[str]) -> None:
        """Write the frozen model and its catalogue as NetCDF, which `load` opens and a server can import.

        Parameters
        ----------
        path : path
            The file. An earlier model is replaced once the new one is whole. Anything else that is there,
            such as the training data, raises `InputError`.

        Examples
        --------
        >>> fitted.save("model.nc")
        """
        file = Path(path).expanduser()
        if file.is_file() and file.stat().st_size and not model_file.is_model(file):
            raise InputError(
                "not_a_model", f"{path} is no model, so it is not replaced. Choose another name."
            )
        with replacing(path) as draft:
            self.classification.save(draft)


def fit(
    data: Data,
    method: MethodGiven | None = None,
    *,
    preset: RecipeName | None = None,
    selection: Selection | dict[str, Any] | None = None,
    preprocessing: Preprocessing | dict[str, Any] | None = None,
    seed: int | None = None,
    regimes: Regimes | dict[str, Any] | None = None,
    match: Fitted | str | PathLike[str] | None = None,
    others: Sequence[Data] = (),
    catalogue: Raw | None = None,
    patterns: Raw | None = None,
    **parameters: Any,
) -> Fitted:
    """Sort days into circulation types. The same data, spec and seed give the same types.

    Parameters
    ----------
    data : data
        Daily or sub-daily maps: whatever `read` takes or gives.
    method : str, a method's spec, or ClassificationSpec
        A name such as `"kmeans"`, a spec such as `Kmeans(k=9)`, or the whole spec.
        The arguments below take the place of what a spec holds.
    preset : str, optional
        `winter_regimes`, `year_round_regimes` or `cap`. It sets what you do not, the method included.
    selection : Selection or dict, optional
        The `region` (degrees), `period`, `months` (1 to 12), `coarsen` (points), `every` (days) and a list
        of `dates`. By default, all of the data.
    preprocessing : Preprocessing or dict, optional
        The `anomaly`, its `reference` period, `detrend`, `low_pass` and `high_pass` (days), `normalise`,
        `area_weight`, `sequence` (days), `variable_weights` and `pca`.
    seed : int, optional
        For the random starts. By default 0.
    regimes : Regimes or dict, optional
        Give each day an index for each type. Unless `threshold` is None, a day has a type only while that
        index stays above it for `min_days`, and is otherwise of one more type, "No regime".
    match : Fitted or path, optional
        A classification whose numbers and names the new types take. `summary.match` has the correlations.
    others : list of data
        Further variables, classified together with the first.
    catalogue : path, address or pandas object, optional
        Each day's type, for the method `imported`.
    patterns : path, address or xarray object, optional
        Anomaly maps along any one dimension, with optional names, for the method `patterns`.
    **parameters
        The method's own, such as `k`, the number of types.

    Returns
    -------
    Fitted
        The classification, with the field that it was trained on.

    Examples
    --------
    >>> ctc.fit(maps, "kmeans", k=4, restarts=5).summary.k
    4
    >>> ctc.fit(maps, ctc.Kmeans(k=4, restarts=5), selection=ctc.Selection(months=[1, 2])).summary.days
    59
    >>> ctc.fit(maps, preset="cap", k=5).summary.k
    5
    >>> whole = {"anomaly": "none"}  # So short a record has no climate to take anomalies from.
    >>> ctc.fit(maps[:10], "patterns", patterns=fitted.composites(), preprocessing=whole).summary.k
    3
    """
    parts = {"selection": selection, "preprocessing": preprocessing, "seed": seed, "regimes": regimes}
    spec = _spec(method, parameters, preset=preset, **parts)
    file = spec.method.file_among(catalogue=catalogue, patterns=patterns)
    like = None if match is None else (match if isinstance(match, Fitted) else load(match)).classification
    field = field_of(data, others)
    if file is None:
        return Fitted(fitting.fit(field, spec, match=like), field)
    if len(found := sources(file)) > 1:
        raise InputError("ambiguous_file", f"`{spec.method.file}` names {len(found)} files. Give one.")
    with fetched(found, Limits()) as (source,):
        return Fitted(fitting.fit(field, spec, source, match=like), field)


def load(path: str | PathLike[str], data: Data | None = None, *, others: Sequence[Data] = ()) -> Fitted:
    """Open a `model.nc`, saved here or by a server.

    Parameters
    ----------
    path : path or address
        The file.
    data : data, optional
        What it was trained on, which only `evaluate` needs. It may hold further days. Another quantity,
        grid or calendar, a missing training day or other values raise `InputError`.
    others : list of data
        Its further variables, in the order of training.

    Returns
    -------
    Fitted
        Ready to type new days; and with `data`, to be evaluated.

    Examples
    --------
    >>> fitted.save("model.nc")
    >>> ctc.load("model.nc").types.equals(fitted.types)
    True
    >>> ctc.evaluate(ctc.load("model.nc", maps)).metrics.days.tolist()
    [90]
    """
    with copies.local(path) as file:
        if not file.exists():
            raise FileNotFoundError(f"No model is called {path}. Give a classification's `model.nc`.")
        with blaming(shown(path)):
            if file.is_dir():
                raise InputError("not_a_model", "It is a folder. Give the `model.nc` of a classification.")
            loaded = Fitted(model_file.load(file.resolve()))
    field = training_field(data, others)
    return loaded if field is None else with_field(loaded, field, shown(path))


def _new(data: Data) -> Field | list[Source]:
    """Files are left unread, as a model needs only some of their points."""
    return field_of(data) if isinstance(data, Field | Stations) else sources(data)


def _spec(method: MethodGiven | None, parameters: dict[str, Any], **shared: object) -> ClassificationSpec:
    whole: dict[str, Any] = (
        fields_of(method) if isinstance(method, ClassificationSpec) else {"method": method}
    )
    own = whole["method"]
    own = fields_of(own) | {"name": own.name} if isinstance(own, Method) else {"name": own} if own else {}
    whole |= {name: part for name, part in shared.items() if part is not None}
    if not (method or whole.get("preset")):
        raise TypeError("Give a `method` or a `preset`.")
    return ClassificationSpec.model_validate(whole | {"method": own | parameters})


def training_field(data: Data | None, others: Sequence[Data]) -> Field | None:
    if data is None and len(others):
        raise InputError("no_dataset", "`others` are further variables. Give the main one as `data`.")
    return None if data is None else field_of(data, others)


def with_field(fitted: Fitted, field: Field, name: str) -> Fitted:
    with blaming(name):
        require_training_days(fitted.classification, field)
    return replace(fitted, field=field)
