"""Surface weather by type (China's Figures 5 and 6)."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ctc_engine.plots.elements.sheet import cells, chart, literal, sheet, title, unavailable
from ctc_engine.plots.elements.ticks import name_columns, numbers
from ctc_engine.specs.evaluation import Box, Result


def boxplots(results: list[Result]) -> Figure:
    """A block of panels for each surface. Of many points or stations, the best separated is shown."""
    surfaces = list(zip(*(result.separability for result in results), strict=True))
    if not surfaces:
        raise unavailable("There is no surface weather to show. Evaluate with a dataset of it.")
    columns = min(len(results), 3 if max(result.k for result in results) <= 14 else 2)
    block, rows = cells(len(results), columns), ceil(len(results) / columns)
    places = np.vstack([block + np.array([0, n * (rows + 0.35)]) for n in range(len(surfaces))])
    figure, panels = sheet(places, (min(10.2 / columns - 0.2, 6), 1.35 if rows > 1 else 2.2), (0.2, 0.62))
    for number, surface in enumerate(surfaces):
        explained = [[series.explained_variance or 0 for series in one.series] for one in surface]
        best = np.mean(explained, axis=0).argmax()
        own = panels[number * len(results) :][: len(results)]
        for axes, result, one in zip(own, results, surface, strict=True):
            series = one.series[best]
            colour = "#9ecae1" if one.quantity == "precipitation" else "#fdc980"
            _boxes(axes, series.anomalies or series.types, colour)
            name_columns(axes, numbers(result.k))
            share = series.explained_variance
            title(axes, result.label, "" if share is None else f"EV {share:.0%}", size=9.5)
            axes.tick_params(labelleft=False)
            chart(axes)
        limits = np.array([axes.get_ylim() for axes in own])
        for axes in own:
            axes.set_ylim(limits.min(), limits.max())
        units = literal(surface[0].units.replace("degC", "°C"))
        for axes in own[::columns]:
            axes.tick_params(labelleft=True)
            axes.set_ylabel(units)
        for axes in own[-columns:]:
            axes.set_xlabel("Type", labelpad=1)
        count = len(surface[0].series)
        shown = surface[0].series[best]
        heading = surface[0].quantity.replace("_", " ").capitalize()
        heading += f"{' anomaly' if shown.anomalies else ''}: {shown.name}"
        heading += f" (the best separated of {count})" if count > 1 else ""
        own[0].annotate(
            literal(heading, 110), (0, 1), (0, 22), "axes fraction", "offset points", weight="bold"
        )
    return figure


def _boxes(axes: Axes, boxes: list[Box], colour: str) -> None:
    """As four artists: `Axes.bxp` makes seven for each box."""
    x = np.array([box.type - 1 for box in boxes])
    axes.vlines(x, [b.whisker_low for b in boxes], [b.whisker_high for b in boxes], "0.2", lw=0.8, zorder=1)
    outlines = [
        [(at - 0.33, box.q1), (at + 0.33, box.q1), (at + 0.33, box.q3), (at - 0.33, box.q3)]
        for at, box in zip(x, boxes, strict=True)
    ]
    axes.add_collection(PolyCollection(outlines, facecolor=colour, edgecolor="0.2", linewidth=0.6))
    axes.hlines([box.median for box in boxes], x - 0.33, x + 0.33, "black", linewidth=1.2)
    axes.plot(
        x, [box.mean for box in boxes], "o", color="black", markerfacecolor="white", markersize=2.5, mew=0.6
    )
