"""Trends, as tables, figures and a report."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.trends import Record, trends
from ctc_engine.data.frames import table_frame
from ctc_engine.errors import InputError
from ctc_engine.interface.climate.telling import Told
from ctc_engine.interface.data import Data, new_data
from ctc_engine.interface.reporting import write_report
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.style import Style
from ctc_engine.specs.trends import Trends
from ctc_engine.text.climate import trends as trend_text
from ctc_engine.text.display import counted
from ctc_engine.workflows import predicting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class TrendStudy(Told):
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
        from ctc_engine.report.climate import trends_report

        write_report(
            path, trends_report(self.result, self.classification, title=title, settings=self.settings)
        )


def find_trends(
    classification: Classification, data: Data | None, period: Period | None, reading: DatasetSpec
) -> Trends:
    trained = classification.catalogue
    record, notes = (
        Record(trained.dates, trained.calendar, trained.types, np.ones(len(trained.dates), bool)),
        [],
    )
    if data is not None:
        # They are checked as days to publish are: of the same calendar, and no forecasts.
        typed = predicting.assign(classification, new_data(data), reading, AssignmentSpec(publish="final"))
        record, notes = _extended(record, typed.catalogue), typed.summary.notes
        if again := int(np.isin(typed.catalogue.dates, trained.dates).sum()):
            notes = [*notes, f"Left out {counted(again, 'day')} of the data that the training days have too."]
    elif unused := reading.model_dump(exclude_none=True):
        raise InputError("no_dataset", f"Give `data`, for {', '.join(unused)} to apply to.")
    found = trends(record, classification.model.spec, [one.name for one in classification.types], period)
    return found.model_copy(update={"notes": found.notes + notes})


def _extended(record: Record, typed: Catalogue) -> Record:
    """A training day stays as it was typed."""
    days, first = np.unique(np.r_[record.dates, typed.dates], return_index=True)
    return Record(days, record.calendar, np.r_[record.types, typed.types][first], first < len(record.dates))
