"""Climate models against the training days, and their change."""

from collections.abc import Callable, Sequence

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ctc_engine.classification.classification import Classification
from ctc_engine.plots import draw
from ctc_engine.plots.elements.colours import distinct
from ctc_engine.plots.elements.estimates import forest, frame
from ctc_engine.plots.elements.matrix import matrix, percent, scale
from ctc_engine.plots.elements.sheet import cells, chart, colour_bar, legend_below, literal, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_rows, type_names
from ctc_engine.plots.types.composites import composites
from ctc_engine.specs.projection import OfType, Projection

_MOST_MARKED = 5
"""More models are drawn as a matrix."""
_OF_ONE_MODEL = "composites", "transitions"


def projection_figure(
    name: str, found: Projection, classification: Classification, maps: xr.Dataset, label: str | None = None
) -> Figure:
    """`label` picks the model whose composites or transitions are drawn."""
    labels, names = [one.label for one in found.models], type_names(classification)
    if name not in _OF_ONE_MODEL and label is not None:
        raise unavailable(
            f"Only `composites` and `transitions` are of one model. Leave `label` out for `{name}`."
        )
    label = labels[0] if label is None and len(labels) == 1 else label
    if name in _OF_ONE_MODEL and label not in labels:
        raise unavailable(f"`{name}` is drawn for one model. Give a `label`, from {', '.join(labels)}.")
    if name == "change" and not found.change:
        raise unavailable("There is no change to draw. Give two `periods`.")
    figures: dict[str, Callable[[], Figure]] = {
        "bias": lambda: _differences(found.table, "bias", names, "Bias in frequency (percentage points)"),
        "spells": lambda: _differences(found.table, "spell_bias", names, "Bias in mean spell (days)"),
        "change": lambda: _differences(
            found.change, "change", names, "Change in frequency (percentage points)"
        ),
        "patterns": lambda: _patterns(found, labels, names),
        "composites": lambda: composites(classification, None, maps.sel(label=label)),
        "transitions": lambda: _transitions(found, str(label), names),
    }
    return draw(name, figures)


def _column(rows: Sequence[OfType], column: str, k: int) -> np.ndarray:
    """Models by types."""
    return np.array([getattr(row, column) for row in rows], float).reshape(-1, k)


def _differences(rows: Sequence[OfType], column: str, names: list[str], called: str) -> Figure:
    k, of_spells = len(names), column.startswith("spell")
    labels = [row.label for row in rows[::k]]
    figures = np.stack([_column(rows, column + end, k) for end in ("", "_low", "_high")], axis=1)
    figures *= 1 if of_spells else 100
    significant = _column(rows, "spell_significant" if of_spells else "significant", k) == 1
    if np.isnan(figures).all():
        raise unavailable("No two days are consecutive, so there are no spells.")
    if len(labels) > _MOST_MARKED:
        figure, (axes,) = sheet(cells(1, 1), (float(np.clip(0.6 * k, 3, 9)), min(0.28 * len(labels), 30)))
        reach = 1.2 * np.nanmax(np.abs(figures[:, 0])) or 1
        matrix(axes, figures[:, 0], labels, names, shading := scale(-reach, reach), decimals=1)
        frame(axes, significant)
        colour_bar([axes], shading, called)
        return figure
    figure, (axes,) = sheet(cells(1, 1), (6.5, 0.4 + k * (0.16 + 0.1 * len(labels))))
    colours, shifts = distinct(len(labels)), np.linspace(-0.5, 0.5, len(labels) + 2)[1:-1]
    for own, clear, colour, shift in zip(figures, significant, colours, shifts, strict=True):
        forest(axes, np.arange(k) + shift, own, clear, colour)
    name_rows(axes, names)
    axes.set_xlabel(called)
    chart(axes, "x")
    legend_below([axes], [Line2D([], [], color=colour) for colour in colours], labels, 0.5)
    return figure


def _patterns(found: Projection, labels: list[str], names: list[str]) -> Figure:
    k = len(names)
    correlation, rmse = (_column(found.table, name, k) for name in ("pattern_correlation", "rmse"))
    if np.isnan(correlation).all():
        raise unavailable("No type has a pattern in both the models and the training days.")
    many = len(labels) > _MOST_MARKED or k > 18
    height = float(np.clip(0.28 * len(labels), 0.4, 20))
    figure, panels = sheet(
        np.array([[0, 0], [0, 1]]),
        (float(np.clip(0.6 * k, 3, 9)), height),
        (0, 1.3 if many or max(map(len, names)) > 7 else 0.7),
    )
    least = np.nanmin(correlation)
    shown = [
        ("Pattern correlation", correlation, scale(-1 if least < 0 else min(least, 0.8), 1)),
        (f"RMSE ({literal(found.units)})", rmse, scale(0, np.nanmax(rmse) or 1)),
    ]
    for axes, (called, table, shading) in zip(panels, shown, strict=True):
        matrix(axes, table, labels, names, shading, decimals=2)
        title(axes, called)
        if many:  # Otherwise each cell has its number.
            colour_bar([axes], shading, "")
    return figure


def _transitions(found: Projection, label: str, names: list[str]) -> Figure:
    if not (rows := [row for row in found.transitions if row.label == label]):
        raise unavailable("No two days are consecutive, so there are no transitions.")
    trained = percent([row.training_shares for row in rows])
    departure = percent([row.shares for row in rows]) - trained
    side = float(np.clip(0.42 * len(names), 2.8, 4.2))
    figure, panels = sheet(cells(2, 2), (side, side), (1.3, 0), rigid=True)
    reach = 1.2 * np.abs(np.nan_to_num(departure)).max() or 1
    shown = [
        ("Training days", trained, scale(0, 100), "Share of the row (%)"),
        (f"{label} less training", departure, scale(-reach, reach), "Percentage points"),
    ]
    for axes, (called, table, shading, unit) in zip(panels, shown, strict=True):
        matrix(axes, table, names, names, shading)
        title(axes, called)
        axes.set_xlabel("Tomorrow")
        colour_bar([axes], shading, unit)
    panels[0].set_ylabel("Today")
    panels[1].tick_params(labelleft=False)
    return figure
