"""Trends in the types' frequency and persistence."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctc_engine.plots import draw
from ctc_engine.plots.elements.colours import BLUE, ORANGE
from ctc_engine.plots.elements.estimates import forest
from ctc_engine.plots.elements.matrix import percent
from ctc_engine.plots.elements.sheet import across, cells, chart, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_rows
from ctc_engine.plots.types.transitions import against_chance
from ctc_engine.specs.trends import YEAR, Trend, Trends
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.trends import season_title
from ctc_engine.text.type_titles import titles


def trends_figure(name: str, found: Trends, season: str | None = None) -> Figure:
    """`season` is that of `series`: by default the year, or the only one."""
    if season is not None and name != "series":
        raise unavailable(f"Only `series` is drawn for one season. Leave `season` out for `{name}`.")
    figures: dict[str, Callable[[], Figure]] = {
        "frequency": lambda: _slopes(found, found.frequency, "Percentage points a decade"),
        "persistence": lambda: _slopes(found, found.persistence, "Days a decade"),
        "series": lambda: _series(found, season or next(reversed(found.months), YEAR)),
        "transitions": lambda: against_chance(found.transitions, titles(found.names)),
    }
    return draw(name, figures)


def _slopes(found: Trends, trends: list[Trend], unit: str) -> Figure:
    seasons = list(dict.fromkeys(one.season for one in trends if one.slope_low is not None))
    if not seasons:
        raise unavailable("No such trend could be tested. That needs six complete seasons.")
    k, columns = len(found.names), across(len(seasons), len(seasons))
    size = min(9.6 / columns - 0.25, 5), 0.3 + 0.24 * k
    figure, panels = sheet(cells(len(seasons), columns), size, (0.25, 0.6))
    for axes, season in zip(panels, seasons, strict=True):
        own = [one for one in trends if one.season == season]
        figures = np.array([[one.slope, one.slope_low, one.slope_high] for one in own], float).T
        figures[:, np.isnan(figures[1])] = np.nan
        forest(axes, np.arange(k), figures, np.array([one.significant for one in own]), BLUE)
        name_rows(axes, titles(found.names))
        title(axes, season_title(found, season), f"n = {max(one.seasons for one in own)}")
        chart(axes)
    reach = max(np.abs(axes.get_xlim()).max() for axes in panels)
    for axes in panels:
        axes.set_xlim(-reach, reach)
        axes.xaxis.set_major_locator(MaxNLocator(4, symmetric=True))
        axes.tick_params(labelleft=axes in panels[::columns], labelsize=9)
    panels[len(panels) // 2 if columns == len(panels) else -1].set_xlabel(unit)
    return figure


def _series(found: Trends, season: str) -> Figure:
    listed = [one for one in found.seasons if one.season == season]
    if not listed:
        held = ", ".join(dict.fromkeys(one.season for one in found.seasons))
        raise unavailable(f"The record has no season `{season}`. Choose from {held}.")
    years, complete = np.array([one.year for one in listed]), np.array([one.complete for one in listed])
    shares, k = percent([one.frequency for one in listed]), len(found.names)
    columns = across(k, 2 if k <= 4 else 3)
    figure, panels = sheet(cells(k, columns), (10.2 / columns - 0.55, 1.3), (0.55, 0.65))
    trends = [one for one in found.frequency if one.season == season]
    every_year = np.arange(years[0], years[-1] + 1)
    for axes, name, trend, values in zip(panels, titles(found.names), trends, shares.T, strict=True):
        line = np.full(len(every_year), np.nan)
        line[years[complete] - years[0]] = values[complete]
        axes.plot(every_year, line, ".-", color=BLUE, linewidth=0.8, markersize=4)
        axes.plot(years[~complete], values[~complete], "x", color="0.45", markersize=5, clip_on=False)
        note = ""
        if trend.p is not None and trend.slope is not None:
            rise = trend.slope / 10 * years[complete]
            fitted = rise + np.median(values[complete] - rise)
            axes.plot(years[complete], fitted, "-" if trend.significant else "--", color=ORANGE)
            note = f"{wording.signed(trend.slope, 2)} a decade"
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.ticklabel_format(useOffset=False)
        axes.tick_params(labelsize=9)
        title(axes, name, note)
        chart(axes)
    for axes in panels[::columns]:
        axes.set_ylabel(f"{season_title(found, season)} (% of days)", fontsize=9)
    return figure
