"""The regime indices through time, with their life cycles."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ctc_engine.classification import regime_series
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.plots.elements.colours import type_colours
from ctc_engine.plots.elements.sheet import cells, chart, legend_below, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_days, numbered
from ctc_engine.plots.elements.traces import INDEX, along, rule_threshold, trace
from ctc_engine.specs.base import Period

_STRIP = 0.05
"""Of the panel's height."""


def indices(classification: Classification, days: Catalogue, period: Period) -> Figure:
    """`days` should reach past the period, for a life cycle that its ends cut short."""
    regimes = regime_series.require_regimes(classification.model.regimes)
    if not len(held := days.dates[dates.within(days.dates, period)]):
        raise unavailable("No day of that period has regime indices.")
    start, end = regime_series.plotted(period, dates.iso(held[0]), dates.iso(held[-1]), days.calendar)
    period = Period(start=start, end=end)
    shown = days.only(dates.within(days.dates, period))
    first, last = dates.ordinals(shown.dates[[0, -1]], days.calendar)
    axis = dates.from_ordinals(np.arange(first, last + 1), days.calendar)

    figure, (axes,) = sheet(cells(1, 1), (10, 3.6))
    types, colours = classification.types, type_colours(classification)
    cycles = regime_series.listed(days, types, regimes, period)
    weight = float(np.clip(400 / len(axis), 0.4, 1))
    for info, colour in zip(types, colours, strict=True):
        if (index := shown.indices.get(str(info.type))) is not None:
            index, active = along(axis, shown.dates, index), np.zeros(len(axis), bool)
            for cycle in (cycle for cycle in cycles if cycle.type == info.type):
                active |= (axis >= dates.parse(cycle.onset)) & (axis <= dates.parse(cycle.decay))
            trace(axes, index, color=colour, linewidth=weight)
            trace(axes, np.where(active, index, np.nan), color=colour, linewidth=3.2 * weight, zorder=3)
    threshold = rule_threshold(axes, regimes)

    low, high = axes.get_ylim()
    floor = low - _STRIP * (high - low)
    axes.imshow(
        along(axis, shown.dates, shown.types)[None],
        cmap=ListedColormap(colours),
        clim=(0.5, len(types) + 0.5),
        extent=(-0.5, len(axis) - 0.5, floor, low),
        aspect="auto",
        interpolation="none",
    )
    axes.set(ylim=(floor, high), ylabel=INDEX)
    name_days(axes, axis)
    chart(axes)
    title(axes, dates.span(axis), "The strip gives each day's type")

    listed = [info for info in types if info.days or str(info.type) in shown.indices]
    keys: dict[str, Artist] = {numbered(info): Patch(facecolor=colours[info.type - 1]) for info in listed}
    keys |= {"Life cycle": Line2D([], [], color="0.2", linewidth=3.2), str(threshold.get_label()): threshold}
    if shown.provisional.any():
        edges = np.repeat(np.arange(len(axis)), 2) + np.tile([-0.5, 0.5], len(axis))
        doubtful = np.repeat(along(axis, shown.dates, shown.provisional) == 1, 2)
        keys["Provisional"] = axes.fill_between(edges, low, high, doubtful, color="#FBF3DC", zorder=0)
    legend_below([axes], list(keys.values()), list(keys), drop=0.45)
    return figure
