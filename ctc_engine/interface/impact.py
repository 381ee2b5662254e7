"""An impact study in Python: its tables, findings, figures and report."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any

from ctc_engine.classification.classification import Classification
from ctc_engine.climate.impacts.distributions import distributions
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.impact import Distributions
from ctc_engine.specs.style import Style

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
        >>> fitted.impact(maps).findings[-1]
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
        from ctc_engine.report.climate.impacts import impact_report

        page = impact_report(self, self.classification, title=title, settings=self.settings)
        with replacing(path) as draft:
            draft.write_text(page, "utf-8")
