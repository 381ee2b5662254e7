"""The part of `Fitted` that asks about climate: its trends, and climate models."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import recipe
from ctc_engine.data.field import Field
from ctc_engine.interface.climate.projections import Models, ModelStudy, find_projection
from ctc_engine.interface.climate.trends import TrendStudy, find_trends
from ctc_engine.interface.data import Data
from ctc_engine.interface.reporting import settings_of
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import ProjectionSpec


class ClimateQuestions:
    classification: Classification
    field: Field | None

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
        settings = settings_of(recipe(self.classification), self.field, period=within)
        return TrendStudy(found, self.classification, settings)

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
        settings = settings_of(recipe(self.classification), self.field, projection=spec)
        found = find_projection(self.classification, self.field, models, spec, reading)
        return ModelStudy(*found, self.classification, settings)
