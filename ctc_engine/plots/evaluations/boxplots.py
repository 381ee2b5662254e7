"""Surface weather by type (China's Figures 5 and 6)."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ctc_engine.plots.elements.shading import LEAST_NORMAL
from ctc_engine.plots.elements.sheet import (
    across,
    cells,
    chart,
    heading,
    inches,
    literal,
    sheet,
    title,
    units_of,
)
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_columns, numbers
from ctc_engine.specs.evaluation import Box, Result
from ctc_engine.text import places


def boxplots(results: list[Result]) -> Figure:
    """A block of panels for each surface. Of many points or stations, the best separated is shown."""
    surfaces = list(zip(*(result.separability for result in results), strict=True))
    if not surfaces:
        raise unavailable("There is no surface weather to show. Evaluate with a dataset of it.")
    columns = across(len(results), 3 if max(result.k for result in results) <= 14 else 2)
    block, rows = cells(len(results), columns), ceil(len(results) / columns)
    spots = np.vstack([block + np.array([0, n * (rows + 0.35)]) for n in range(len(surfaces))])
    figure, panels = sheet(spots, (min(10.2 / columns - 0.2, 6), 1.7 if rows > 1 else 2.4), (0.2, 0.62))
    for number, surface in enumerate(surfaces):
        explained = [[series.explained_variance or 0 for series in one.series] for one in surface]
        best = np.mean(explained, axis=0).argmax()
        own = panels[number * len(results) :][: len(results)]
        # Most days are dry, so that rain's anomalies would only show its annual cycle upside down.
        rain = surface[0].quantity == "precipitation"
        drawn = [
            one.series[best].types if rain else one.series[best].anomalies or one.series[best].types
            for one in surface
        ]
        for axes, result, one, boxes in zip(own, results, surface, drawn, strict=True):
            series = one.series[best]
            _boxes(axes, boxes, "#9ecae1" if rain else "#fdc980")
            name_columns(axes, numbers(result.k))
            share = series.explained_variance
            title(axes, result.label, "" if share is None else f"EV {share:.0%}", size=9.5)
            axes.tick_params(labelleft=False)
            chart(axes)
            _annotate(axes, boxes, result.k, rain)
        every = [box for boxes in drawn for box in boxes]
        for axes in own:
            _scale(axes, min(box.minimum for box in every), max(box.maximum for box in every), rain)
        units = literal(units_of(surface[0].units))
        for axes in own[::columns]:
            axes.tick_params(labelleft=True)
            axes.set_ylabel(units)
        for axes in own[-columns:]:
            axes.set_xlabel("Type", labelpad=1)
        count = len(surface[0].series)
        shown = surface[0].series[best]
        words = surface[0].quantity.replace("_", " ").capitalize()
        place = places.series(shown.name, surface[0].extent)
        words += f"{' anomaly' if shown.anomalies and not rain else ''}: {place}"
        words += f" (the best separated of {count})" if count > 1 else ""
        words += f". Above each box: days{', and % of normal' * rain}"
        heading(own[0], words)
    return figure


def _boxes(axes: Axes, boxes: list[Box], colour: str) -> None:
    """As a few artists: `Axes.bxp` makes seven for each box."""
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
    for marker, extremes in ("v", [box.minimum for box in boxes]), ("^", [box.maximum for box in boxes]):
        axes.plot(x, extremes, marker, color="0.2", markersize=3, mew=0, clip_on=False)


def _annotate(axes: Axes, boxes: list[Box], k: int, rain: bool) -> None:
    """Each box's count, and rain's share of normal, along the top. They stand on end if they must."""
    on_end = inches(axes)[0] / k < 0.065 * max(len(str(max(box.count for box in boxes))), 4 * rain) + 0.03
    for box in boxes:
        lines = [str(box.count)]
        if rain and box.anomaly is not None and (normal := box.mean - box.anomaly) >= LEAST_NORMAL:
            lines.append(f"{box.mean / normal:.0%}")
        text = (", " if on_end else "\n").join(lines)
        look = {"size": 6.5, "color": "0.25", "ha": "center", "va": "top", "rotation": 90 * on_end}
        axes.text(box.type - 1, 0.99, text, transform=axes.get_xaxis_transform(), **look)


def _scale(axes: Axes, low: float, high: float, rain: bool) -> None:
    """With room for the counts. Rain goes by its square root, or its wettest day would flatten the boxes."""
    top = 1.42 if rain else 1.2
    if rain:
        axes.set_yscale(
            "function", functions=(lambda y: np.sign(y) * np.sqrt(np.abs(y)), lambda y: y * np.abs(y))
        )
        axes.set_yticks(
            [tick for tick in (0, 1, 5, 10, 20, 50, 100, 200, 500) if tick == 0 or high / 40 < tick <= high]
        )
        axes.set_ylim(0, (high or 1) * top**2)
    else:
        span = high - low or 1
        axes.set_ylim(low - 0.04 * span, low + top * span)
