"""The part of `Fitted` that types new days and runs, and lists their life cycles."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ctc_engine.classification import regime_series
from ctc_engine.classification.classification import Classification
from ctc_engine.data.frames import days_frame, life_cycles_frame
from ctc_engine.interface import tables
from ctc_engine.interface.data import Data, Raw, new_data, sources
from ctc_engine.prediction import history
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.forecast import ForecastSpec
from ctc_engine.text.exports import with_names
from ctc_engine.workflows import predicting


class NewDays:
    classification: Classification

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
            self.classification, new_data(data), DatasetSpec(**reading), spec, recall=self._recalling(earlier)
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
        return tables.of_runs(runs, self.classification, lambda day: day.probabilities)

    def _recalling(self, earlier: Data | None) -> history.Recall:
        return (
            history.nothing
            if earlier is None
            else predicting.recalling(self.classification, new_data(earlier))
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
        cycles = regime_series.listed(held, found.types, found.model.regimes, within)
        return life_cycles_frame([vars(cycle) for cycle in cycles], held.calendar)
