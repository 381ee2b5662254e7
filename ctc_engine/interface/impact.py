"""An impact study in Python: its tables, findings, figures and report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import recipe
from ctc_engine.climate.impacts.distributions import distributions
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.interface.data import Data, read
from ctc_engine.interface.reporting import settings_of, write_report
from ctc_engine.specs.base import Period, Region
from ctc_engine.specs.impact import Distributions, Event, ImpactSpec
from ctc_engine.specs.style import Style
from ctc_engine.workflows.impacts import impact

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Impact(ImpactFigures):
    """What weather the types bring, as `Fitted.impact` gives it.

    Examples
    --------
    >>> fitted.impact(maps)
    <Impact on sea level pressure: 1 series, 3 types, 90 days>
    """

    classification: Classification
    sample: Sample
    settings: dict[str, Any]

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(sentence)}</p>" for sentence in self.findings)

    @property
    def findings(self) -> list[str]:
        """What was studied and found, as the report opens.

        Returns
        -------
        list of str
            Plain sentences. They call a difference only what is significant.

        Examples
        --------
        >>> fitted.impact(maps).findings[1]
        'The series has under 6 years of data, and so no p-values or intervals.'
        """
        return findings(self)

    @cached_property
    def distributions(self) -> Distributions:
        """Each type's weather by season, from which a forecast's expected impact is mixed.

        Returns
        -------
        Distributions
            For each of up to 1,000 `series`: the mean, quantiles and share of events `by_type`.

        Examples
        --------
        >>> list(fitted.impact(maps).distributions.series[0].by_type)
        ['DJF', 'MAM']
        """
        return distributions(self.sample)

    def plot(self, name: str = "anomaly", **style: Any) -> "Figure":
        """Draw a figure: maps of a grid's points, intervals of up to 12 series, or a shaded table of more.

        Parameters
        ----------
        name : str
            `anomaly`, `risk_ratio`, `rain_share`, `skill` or `change`.
        **style
            As for `Fitted.plot`.

        Returns
        -------
        matplotlib.figure.Figure
            To show, change or save.

        Examples
        --------
        >>> fitted.impact(maps, by="point").plot("risk_ratio").savefig("risk.pdf")
        """
        from ctc_engine.plots import styled  # Matplotlib is slow to import.
        from ctc_engine.plots.climate.impacts import impact_figure

        with styled(Style(**style)):
            return impact_figure(name, self, self.classification)

    def report(self, path: str | PathLike[str], title: str = "Impacts of the circulation types") -> None:
        """Write the findings, figures, tables, methods and settings as one HTML file.

        Parameters
        ----------
        path : path
            The file, which is replaced once the new one is whole.
        title : str
            The page's heading.

        Examples
        --------
        >>> fitted.impact(maps).report("impact.html")
        """
        from ctc_engine.report.climate import impact_report

        page = impact_report(self, self.classification, title=title, settings=self.settings)
        write_report(path, page)


class Impacts:
    """The part of `Fitted` that asks what its types bring."""

    classification: Classification

    def impact(
        self,
        data: Data,
        *,
        region: Region | dict[str, float] | None = None,
        by: Literal["mean", "point"] | None = None,
        event: Event | dict[str, float] | None = None,
        lag: int = 0,
        months: Sequence[int] | None = None,
        periods: Sequence[Period | dict[str, str]] | None = None,
        **reading: Any,
    ) -> Impact:
        """Find what weather each type brings, with intervals and tests that take whole years as their unit.

        Parameters
        ----------
        data : data
            Stations or maps of any quantity, on some of the training days. Intervals need six years.
        region : Region or dict, optional
            The part of the maps to take, in degrees.
        by : str, optional
            `mean` over the region (the default for maps), or each `point` or station (that for stations).
        event : Event or dict, optional
            One of `above` and `below` (a value in degC, mm/day, hPa, m or the data's own units),
            `above_percentile` and `below_percentile`. By default, above the 90th percentile: of wet days
            for rain, and by time of year otherwise.
        lag : int
            Take the weather so many days after the type, from -90 to 90.
        months : list of int, optional
            Keep to the types' days in these months, from 1 to 12.
        periods : list of two Period or dict, optional
            Split the change from the first to the second into its parts.
        **reading
            The options of `read`.

        Returns
        -------
        Impact
            The `table`, `tests` and `change`, with findings, figures and a report.

        Examples
        --------
        >>> box = ctc.Region(south=40, north=50, west=-10, east=0)
        >>> fitted.impact(maps, region=box, event={"below": 1010}, lag=1).table.index.names
        FrozenList(['series', 'type'])
        """
        given = {"region": region, "by": by, "event": event, "lag": lag, "months": months, "periods": periods}
        spec = ImpactSpec.model_validate({name: one for name, one in given.items() if one is not None})
        weather = read(data, **reading)
        found, sample = impact(self.classification, weather.variable, weather, spec)
        settings = settings_of(spec, weather, classification=recipe(self.classification))
        return Impact(found.arrays, self.classification, sample, settings)
