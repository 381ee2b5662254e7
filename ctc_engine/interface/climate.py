"""Trends and climate models, as tables, figures and reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from ctc_engine import progress
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections.ensemble import together
from ctc_engine.climate.trends import Record, trends
from ctc_engine.data.field import Field
from ctc_engine.data.frames import table_frame
from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.interface.data import Data, field_of, sources
from ctc_engine.interface.writing import replacing
from ctc_engine.readers import Source
from ctc_engine.readers.refusals import blaming
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import Projection, ProjectionSpec
from ctc_engine.specs.style import Style
from ctc_engine.specs.trends import Trends
from ctc_engine.text.climate import projections as projection_text
from ctc_engine.text.climate import trends as trend_text
from ctc_engine.text.display import printable
from ctc_engine.workflows import predicting, projecting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Models = Mapping[str, Data | list[Field] | dict[str, Any]]


class _Said:
    """At a prompt and in a notebook, a result shows its findings."""

    result: Trends | Projection

    @property
    def findings(self) -> list[str]:
        return self.result.findings

    def __repr__(self) -> str:
        return "\n".join(f"- {printable(sentence, 1000)}" for sentence in self.findings)

    def _repr_html_(self) -> str:
        return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in self.findings)}</ul>"


@dataclass(frozen=True, eq=False, repr=False)
class TrendStudy(_Said):
    """What `Fitted.trend_study` found.

    Attributes
    ----------
    findings : list of str
        What was found, in plain sentences.
    result : Trends
        Every figure, as the pydantic model that `GET /trends` gives.

    Examples
    --------
    >>> fitted.trend_study().findings[0]
    'The record has 90 days, from 2001-01-01 to 2001-03-31.'
    """

    result: Trends
    classification: Classification
    settings: dict[str, Any]

    def table(self, name: str = "frequency") -> pd.DataFrame:
        """Give one table of the results.

        Parameters
        ----------
        name : str
            `frequency` or `persistence`, the trends; `seasons`, each year's figures; or `transitions`.

        Returns
        -------
        pandas.DataFrame
            Trends are as in `Fitted.trends`; those of the mean spell are in days a decade. `seasons` is by
            `season`, `year` and `type`, and says which are `complete`. `transitions` is by `from` and `to`,
            with the `days`, those `expected` by chance, `p` and `significant`.

        Examples
        --------
        >>> fitted.trend_study().table("seasons").complete.tolist()[0]
        False
        """
        return table_frame(trend_text.TABLES, name, self.result)

    def plot(self, name: str = "frequency", *, season: str | None = None, **style: Any) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `frequency` or `persistence`, the slopes; `series`, the frequencies by year; or `transitions`.
        season : str, optional
            That of `series`, such as `DJF`. By default, the year.
        **style
            As in `Fitted.plot`.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> fitted.trend_study().plot("series").savefig("series.svg")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.climate.trends import trends_figure

        with styled(Style(**style)):
            return trends_figure(name, self.result, season)

    def report(self, path: str | PathLike[str], title: str = "Trends in circulation types") -> None:
        """Write the findings, figures, tables and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        title : str
            The page's heading.

        Examples
        --------
        >>> fitted.trend_study().report("trends.html")
        """
        from ctc_engine.report.climate.trends import trends_report

        _write(path, trends_report(self.result, self.classification, title=title, settings=self.settings))


@dataclass(frozen=True, eq=False, repr=False)
class ModelStudy(_Said):
    """What `Fitted.project` found. Frequencies, and their biases and changes, are shares from 0 to 1.

    Attributes
    ----------
    findings : list of str
        What was found, in plain sentences.
    table : pandas.DataFrame
        By `label` and `type`: `frequency`, `training_frequency`, `bias`, `bias_low`, `bias_high`, `p` and
        `significant`; the like for the mean spell; and the composite's `pattern_correlation` and `rmse`.
    change : pandas.DataFrame
        By `label` and `type`: `change`, `change_low`, `change_high`, `p` and `significant`, and the like for
        the mean spell. It is empty without `periods`.
    models : pandas.DataFrame
        By `label`: the days that were used, `overlap`, and the means over the types.
    agreement : pandas.DataFrame
        By `of` (`bias` or `change`) and `type`: the mean and the range, the signs, and `robust`.
    transitions : pandas.DataFrame
        By `label`, `from` and `to`: `share` and `training_share`.
    composites : xarray.Dataset
        The models' own `mean` and `anomaly`, by `label`, `type`, `lat` and `lon`.
    result : Projection
        Every figure, and the `notes`, as a pydantic model.

    Examples
    --------
    >>> fitted.project({"Itself": maps[:90]}).models.overlap.round(6).tolist()
    [1.0]
    """

    result: Projection
    composites: xr.Dataset
    classification: Classification
    settings: dict[str, Any]

    @property
    def table(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "table", self.result)

    @property
    def change(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "change", self.result)

    @property
    def models(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "models", self.result)

    @property
    def agreement(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "agreement", self.result)

    @property
    def transitions(self) -> pd.DataFrame:
        return table_frame(projection_text.TABLES, "transitions", self.result)

    def plot(self, name: str = "bias", *, label: str | None = None, **style: Any) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `bias`, `spells`, `change` or `patterns`; or of one model, `composites` or `transitions`.
        label : str, optional
            That model, if there are several.
        **style
            As in `Fitted.plot`.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> fitted.project({"Model": maps}).plot("bias").savefig("bias.svg")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.climate.projections import projection_figure

        with styled(Style(**style)):
            return projection_figure(name, self.result, self.classification, self.composites, label)

    def report(self, path: str | PathLike[str], title: str = "Circulation types in climate models") -> None:
        """Write the findings, figures, tables and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        title : str
            The page's heading.

        Examples
        --------
        >>> fitted.project({"Model": maps}).report("models.html")
        """
        from ctc_engine.report.climate.projections import projection_report

        page = projection_report(
            self.result, self.classification, self.composites, title=title, settings=self.settings
        )
        _write(path, page)


def _write(path: str | PathLike[str], page: str) -> None:
    with replacing(path) as draft:
        draft.write_text(page, "utf-8")


def find_trends(
    classification: Classification, data: Data | None, period: Period | None, reading: DatasetSpec
) -> Trends:
    trained = classification.catalogue
    record, notes = (
        Record(trained.dates, trained.calendar, trained.types, np.ones(len(trained.dates), bool)),
        [],
    )
    if data is not None:
        given = field_of(data) if isinstance(data, Field | Stations) else sources(data)
        # They are checked as days to publish are: of the same calendar, and no forecasts.
        typed = predicting.assign(classification, given, reading, AssignmentSpec(publish="final"))
        record, notes = _extended(record, typed.catalogue), typed.summary.notes
    elif unused := reading.model_dump(exclude_none=True):
        raise InputError("no_dataset", f"Give `data`, for {', '.join(unused)} to apply to.")
    found = trends(record, classification.model.spec, [one.name for one in classification.types], period)
    return found.model_copy(update={"notes": found.notes + notes})


def _extended(record: Record, typed: Catalogue) -> Record:
    """A training day stays as it was typed."""
    days, first = np.unique(np.r_[record.dates, typed.dates], return_index=True)
    return Record(days, record.calendar, np.r_[record.types, typed.types][first], first < len(record.dates))


def find_projection(
    classification: Classification, models: Models, spec: ProjectionSpec, reading: dict[str, Any]
) -> tuple[Projection, xr.Dataset]:
    if not models or not isinstance(models, Mapping) or isinstance(models, xr.Dataset):
        raise InputError("no_models", 'Give each model\'s data under a label, as in {"CNRM": "psl_*.nc"}.')
    # A file that is missing is told before any is read.
    given = {str(label): _runs(str(label), data, reading) for label, data in models.items()}
    results = []
    for label, (runs, own) in progress.steps(list(given.items())):
        with blaming(label):
            results.append(projecting.project(classification, label, runs, own, spec))
    found, names = together(results), [one.name for one in classification.types]
    return projection_text.named(found.result, names), classification.named(found.composites)


def _runs(label: str, data: Any, reading: dict[str, Any]) -> tuple[list[Field] | list[Source], DatasetSpec]:
    with blaming(label):
        if isinstance(data, dict):
            if "data" not in data:
                raise InputError("no_files", "Give its files as `data`, beside the options for reading them.")
            reading = reading | data
            data = reading.pop("data")
        runs = data if isinstance(data, list | tuple) else [data]
        if any(isinstance(run, Field | Stations) for run in runs):
            return list(map(field_of, runs)), DatasetSpec(**reading)
        return sources(runs), DatasetSpec(**reading)
