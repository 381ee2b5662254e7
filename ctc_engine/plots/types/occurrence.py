"""How often the types occur, and when (Europe's Figures 2 and 4, China's Figure 4)."""

from collections.abc import Collection

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.evaluation.seasonality import seasonality as shares_of
from ctc_engine.plots.elements.colours import BLUE, type_colours
from ctc_engine.plots.elements.matrix import matrix, percent, scale
from ctc_engine.plots.elements.sheet import across, cells, chart, colour_bar, legend_below, sheet, title
from ctc_engine.plots.elements.ticks import name_rows, numbers, type_names
from ctc_engine.specs.evaluation import Result, Seasonality
from ctc_engine.text.months import MONTHS


def frequency(classification: Classification) -> Figure:
    types = classification.types
    figure, (axes,) = sheet(cells(1, 1), (7, 0.4 + 0.22 * len(types)))
    shares = percent([info.frequency for info in types])
    bars = axes.barh(range(len(types)), shares, color=type_colours(classification, BLUE))
    axes.bar_label(bars, [f"{info.frequency:.1%} ({info.days})" for info in types], padding=3, fontsize=9)
    axes.margins(x=0.17)
    axes.set_xlabel("Share of days (%), with their number in brackets")
    name_rows(axes, type_names(classification))
    chart(axes, "x")
    return figure


def seasonality(classification: Classification) -> Figure:
    names = type_names(classification)
    found = shares_of(classification.catalogue, len(names))
    months, seasons = _by_month(found), found.by_season
    # Months and seasons share a panel's scale and rows, with a rule between them.
    table = percent([*months.values(), *seasons.values()]).T
    figure, (axes,) = sheet(cells(1, 1), (max(0.5 * table.shape[1], 3.5), 0.4 + 0.24 * len(names)))
    shading = scale(0, table.max())
    matrix(axes, table, names, [*months, *seasons], shading)
    axes.axvline(len(months) - 0.5, color="black", linewidth=1.5)
    colour_bar([axes], shading, "Share of days (%)")
    return figure


def seasonalities(results: list[Result]) -> Figure:
    by_month = all(len(result.seasonality.by_season) == 1 for result in results)
    periods = [_by_month(r.seasonality) if by_month else r.seasonality.by_season for r in results]
    tables = [percent(list(shares.values())) for shares in periods]
    usual = 3 if max(result.k for result in results) <= 14 else 2
    columns = across(len(results), usual)
    figure, panels = sheet(cells(len(results), columns), (10.2 / usual - 0.55, 1), (0.55, 0.75))
    shading = scale(0, max(table.max() for table in tables))
    for axes, result, shares, table in zip(panels, results, periods, tables, strict=True):
        matrix(axes, table, list(shares), numbers(result.k), shading)
        strength = result.seasonality.cramers_v
        title(axes, result.label, "" if strength is None else f"V = {strength:.2f}")
    for axes in panels[-columns:]:
        axes.set_xlabel("Type")
    colour_bar(panels, shading, "Share of days (%)")
    return figure


def calendar(classification: Classification) -> Figure:
    """A row for each year, or for each season if it runs over the new year.

    Each month is as wide as it ever is, so a date keeps its column in leap years.
    """
    catalogue, names = classification.catalogue, type_names(classification)
    months = dates.months(catalogue.dates)
    first = _first_month(set(months.tolist()))
    years, columns = dates.years(catalogue.dates) - (months < first), (months - first) % 12
    leap_year = np.array([*range(2000_01_01, 2000_12_02, 100), 2001_01_01])
    starts = np.r_[0, np.roll(np.diff(dates.ordinals(leap_year, catalogue.calendar)), 1 - first).cumsum()]
    table = np.full((np.ptp(years) + 1, starts[-1]), np.nan)
    table[years - years.min(), starts[columns] + catalogue.dates % 100 - 1] = catalogue.types

    figure, (axes,) = sheet(cells(1, 1), (10, np.clip(0.22 * len(table), 0.6, 8)))
    colours = type_colours(classification)
    axes.imshow(
        table,
        cmap=ListedColormap(colours),
        vmin=0.5,
        vmax=len(names) + 0.5,
        extent=(0, starts[-1], len(table) - 0.5, -0.5),
        aspect="auto",
        interpolation="none",
    )
    rows, winters = range(years.min(), years.max() + 1), months.min() < first
    name_rows(axes, [f"{year}/{(year + 1) % 100:02}" if winters else str(year) for year in rows])
    axes.set_xticks((starts[:-1] + starts[1:]) / 2, MONTHS[first - 1 :] + MONTHS[: first - 1])
    axes.set_xticks(starts, minor=True)
    axes.tick_params("x", which="major", length=0, pad=5)
    axes.tick_params("x", which="minor", length=5)
    axes.set_xlim(0, starts[columns.max() + 1])
    legend_below([axes], [Patch(facecolor=colour) for colour in colours], names)
    return figure


def _first_month(months: Collection[int]) -> int:
    """The one after the longest stretch of months without days, and January if none is longer than its."""
    return max(sorted(months), key=lambda month: min((month - other - 1) % 12 for other in months))


def _by_month(found: Seasonality) -> dict[str, list[float]]:
    """Months that run over the new year keep their order: December, January, February."""
    first = _first_month(found.by_month)
    return {MONTHS[m - 1]: found.by_month[m] for m in sorted(found.by_month, key=lambda m: (m - first) % 12)}
