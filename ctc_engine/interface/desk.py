"""What a forecast desk does with a classification's runs: outlooks, calibration and verification."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from ctc_engine.classification.classification import Classification
from ctc_engine.data.frames import skill_frame
from ctc_engine.interface import tables
from ctc_engine.interface.impact import Impact
from ctc_engine.interface.tables import Forecasts
from ctc_engine.prediction.outlook import outlook
from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.packing import PackedRun
from ctc_engine.prediction.skill.verification import verify
from ctc_engine.specs.forecast import ForecastRun
from ctc_engine.specs.impact import Distributions
from ctc_engine.specs.outlook import OutlookSpec
from ctc_engine.specs.style import Style
from ctc_engine.specs.verification import Skill, VerificationSpec
from ctc_engine.text.display import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Verified:
    """A forecast system's skill, as `Fitted.verify` gives it.

    Attributes
    ----------
    table : pandas.DataFrame
        By `lead_days`, after the group if `by` was given: `cases`, `brier`, `climatology_skill`, `hit_rate`
        and more. Columns that end in `_low` and `_high` bound 95% intervals. `attrs["notes"]` says why cases
        or intervals are lacking.
    reliability : pandas.DataFrame
        Likewise, with a row for each tenth of the probabilities: `forecast`, `observed` and `count`.

    Examples
    --------
    >>> fitted.verify(fitted.forecast(synthetic.ensemble(synthetic.pressure(days=5), members=4)))
    <Skill of 1 run at 5 leads>
    """

    classification: Classification
    skill: Skill
    table: pd.DataFrame
    reliability: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Skill of {counted(self.skill.runs, 'run')} at {counted(len(self.skill.leads), 'lead')}>"

    def plot(self, name: str = "skill", **style: Any) -> "Figure":
        """Draw a figure.

        Parameters
        ----------
        name : str
            `skill`, by lead, or `reliability`.
        **style
            As for `Fitted.plot`.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> run = fitted.forecast(synthetic.ensemble(synthetic.pressure(days=5), members=4))
        >>> fitted.verify(run).plot("reliability").savefig("reliability.svg")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.forecasts.skill import skill_figure

        with styled(Style(**style)):
            return skill_figure(name, self.classification, self.skill)


class Desk:
    """The part of `Fitted` that reads its forecasts."""

    classification: Classification

    def outlook(self, forecast: Forecasts, *, window: int = 7, lasts: int = 3) -> pd.DataFrame:
        """Sum up the newest run over windows of days.

        Parameters
        ----------
        forecast : pandas.DataFrame, or a list of them
            One system's runs, as `forecast` or `calibrate` gives them. The last but one gives the `change`.
        window : int
            Days in each window, from the run's first day on. The last may be short.
        lasts : int
            The days in a row that the column `lasts` asks for.

        Returns
        -------
        pandas.DataFrame
            By the window's `first_day` and `type`, from 0 to 1: its expected `share` of the days, the chance
            that it `occurs` and that it `lasts`, and the `change` in its share on the days that both runs
            have. With regimes, `index_q10` to `index_q90` are quantiles of its index's mean.

        Examples
        --------
        >>> run = fitted.forecast(synthetic.ensemble(synthetic.pressure(days=14), members=4))
        >>> fitted.outlook(run).groupby("first_day")["share"].sum().round(6).tolist()
        [1.0, 1.0]
        """
        return self._outlook("types", forecast, OutlookSpec(window=window, lasts=lasts))

    def expected_impact(
        self, forecast: Forecasts, impact: Impact | Distributions, *, window: int = 7
    ) -> pd.DataFrame:
        """Mix the types' past weather by the newest run's probabilities, calibrated where it has them.

        Parameters
        ----------
        forecast : pandas.DataFrame, or a list of them
            As for `outlook`.
        impact : Impact
            What this classification's `impact` gave, or its `distributions`.
        window : int
            As for `outlook`.

        Returns
        -------
        pandas.DataFrame
            By the window's `first_day` and `series`: the `mean` and `anomaly`, and for a single day the
            quantiles `q10` to `q90` and the `event_chance`, beside the `usual_event_chance`.

        Examples
        --------
        >>> run = fitted.forecast(synthetic.ensemble(synthetic.pressure(days=7), members=4))
        >>> fitted.expected_impact(run, fitted.impact(maps))["units"].tolist()
        ['hPa']
        """
        weather = impact.distributions if isinstance(impact, Impact) else impact
        return self._outlook("impacts", forecast, OutlookSpec(window=window), weather)

    def calibrate(self, forecast: Forecasts, days: pd.DataFrame | None = None) -> pd.DataFrame:
        """Blend each run's shares with the climate's, by what the runs before it had shown.

        At each lead, the weight is that with the least Brier score on the final days before the run.

        Parameters
        ----------
        forecast : pandas.DataFrame, or a list of them
            One system's runs, as `forecast` gives them.
        days : pandas.DataFrame, optional
            The analyses, as `assign` gives them. The training days always count.

        Returns
        -------
        pandas.DataFrame
            As `forecast`, with the calibrated probabilities. They are NaN until a lead has 30 verified runs.

        Examples
        --------
        >>> truth = synthetic.pressure(days=33)
        >>> runs = fitted.forecast([synthetic.ensemble(truth[day : day + 2], members=1) for day in range(32)])
        >>> len(fitted.calibrate(runs).dropna())
        3
        """
        runs = self._calibrated(forecast, days)
        return tables.of_runs(runs, self.classification, lambda day: day.calibrated)

    def verify(
        self,
        forecast: Forecasts,
        days: pd.DataFrame | None = None,
        *,
        against: Forecasts | None = None,
        **options: Any,
    ) -> Verified:
        """Score runs by lead, raw and calibrated, against the types that occurred.

        Parameters
        ----------
        forecast : pandas.DataFrame, or a list of them
            One system's runs, as `forecast` gives them.
        days : pandas.DataFrame, optional
            The analyses, as `assign` gives them. The training days always count.
        against : as `forecast`, optional
            Another system's runs. Only the cases that both have count.
        **options
            `period` (a `Period`), `season` (such as `"DJF"`) and `hour` (of the start, in UTC) choose cases.
            `type` scores one type alone. `by` is `year`, `month`, `season`, `hour` or `type`.
            `provisional=True` counts provisional days too.

        Returns
        -------
        Verified
            The scores, their reliability, and figures of both.

        Examples
        --------
        >>> truth = synthetic.pressure("2002-01-01", days=3)
        >>> run = fitted.forecast(synthetic.ensemble(truth, members=4))
        >>> fitted.verify(run, fitted.assign(truth)).table["cases"].tolist()
        [1, 1, 1]
        """
        spec, own = VerificationSpec(**options), self.classification
        runs = list(map(PackedRun.of, self._calibrated(forecast, days)))
        rival = None if against is None else list(map(PackedRun.of, tables.runs_of(against, own)))
        analysed = tables.analysed(days, own, provisional=spec.provisional)
        skill = verify(runs, analysed, own.types, own.catalogue.calendar, spec, rival)
        skill.against = None if against is None else "the other system"
        answer = skill.model_dump(mode="json")
        return Verified(own, skill, skill_frame("scores", answer), skill_frame("reliability", answer))

    def _outlook(
        self, table: str, forecast: Forecasts, spec: OutlookSpec, impact: Distributions | None = None
    ) -> pd.DataFrame:
        *earlier, newest = tables.runs_of(forecast, self.classification)
        found = outlook(newest, earlier[-1] if earlier else None, self.classification.types, spec, impact)
        return skill_frame(table, found.model_dump(mode="json"))

    def _calibrated(self, forecast: Forecasts, days: pd.DataFrame | None) -> list[ForecastRun]:
        runs = tables.runs_of(forecast, self.classification)
        return calibrate(runs, map(PackedRun.of, runs), tables.analysed(days, self.classification))
