"""One classification: look at it, keep it, and type new days with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import xarray as xr
from pydantic import TypeAdapter

from ctc_engine.classification import model_file
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import recipe
from ctc_engine.classification.merging import merged
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.frames import days_frame
from ctc_engine.errors import InputError
from ctc_engine.interface import tables
from ctc_engine.interface.climate.questions import ClimateQuestions
from ctc_engine.interface.data import Data, field_of, new_data
from ctc_engine.interface.desk import Desk
from ctc_engine.interface.impact import Impacts
from ctc_engine.interface.new_days import NewDays
from ctc_engine.interface.reporting import settings_of, write_report
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.base import Date, Period
from ctc_engine.specs.classification import Summary, require_distinct
from ctc_engine.specs.evaluation import Result
from ctc_engine.specs.merge import MergeSpec
from ctc_engine.specs.style import Style
from ctc_engine.workflows import predicting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Fitted(ClimateQuestions, Desk, Impacts, NewDays):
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

    def merge(self, groups: Mapping[str, Sequence[int | str]]) -> "Fitted":
        """Merge types into named groups. Every day, new or forecast, is then in the group of its type.

        Parameters
        ----------
        groups : dict
            Each group's name, and its types by number or by name. The groups are numbered in this order.
            A type that is left out follows as a group of its own, and keeps its name.

        Returns
        -------
        Fitted
            A new classification, without regime indices. `summary.merge` lists each group's types. If this
            one was loaded without its data, the training days of merged types have no `distance`.

        Examples
        --------
        >>> fitted.merge({"Zonal": [1, 3]}).types.name.tolist()
        ['Zonal', 'Type 2']
        """
        spec = MergeSpec.model_validate({"merge": groups})
        return replace(self, classification=merged(self.classification, spec, self.field))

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
                run=None if run is None else tables.run_of(run, self.classification),
            )

    def plot_day(self, date: str, data: Data | None = None, **style: Any) -> "Figure":
        """Draw one day's own map and anomaly, with the projection, bands and interval of the composites.

        Parameters
        ----------
        date : str
            As YYYY-MM-DD, in the classification's calendar.
        data : data, optional
            Maps that hold the day, as for `assign`. By default the training maps, which a saved model lacks.
        **style
            `projection`, `levels`, `interval` and `width`, as in docs/figures.md.

        Returns
        -------
        matplotlib.figure.Figure
            The main variable on the classification's grid, unfiltered, as the composites are.

        Examples
        --------
        >>> fitted.plot_day("2001-02-03").savefig("day.png")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.types.day import day_map

        maps = self.field if data is None else new_data(data)
        if maps is None:
            raise InputError("figure_not_available", "A saved model holds no maps. Give the day's as `data`.")
        day = dates.parse(TypeAdapter(Date).validate_python(date))
        with styled(Style(**style)):
            return day_map(self.classification, day, predicting.map_of(self.classification, maps, day))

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

        settings = settings_of(recipe(self.classification), self.field)
        page = classification_report(self.classification, title=title, settings=settings, result=result)
        write_report(path, page)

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
