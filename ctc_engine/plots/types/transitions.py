"""What follows each type, against chance."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.evaluation.transitions import transitions
from ctc_engine.numerics.contingency import ratio, row_shares
from ctc_engine.plots.elements.estimates import frame
from ctc_engine.plots.elements.matrix import matrix, scale
from ctc_engine.plots.elements.sheet import cells, colour_bar, sheet
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import type_names
from ctc_engine.specs.trends import Transitions

_MOST = 8
"""The scale ends at so many times more, and fewer, than by chance."""


def of_types(classification: Classification) -> Figure:
    days, names = classification.catalogue, type_names(classification)
    return against_chance(transitions(days.dates, days.calendar, days.types, len(names)), names)


def against_chance(found: Transitions | None, names: Sequence[str]) -> Figure:
    if found is None:
        raise unavailable("No two days are consecutive. Classify with `selection.every` of 1.")
    changes = np.array(found.counts) * (1 - np.eye(len(names)))
    factors = np.log2(np.clip(ratio(changes, np.array(found.expected, float)), 1 / _MOST, _MOST))
    side = float(np.clip(0.45 * len(names), 3, 9))
    figure, (axes,) = sheet(cells(1, 1), (side, side), rigid=True)
    shading = scale(-1.2 * np.log2(_MOST), 1.2 * np.log2(_MOST))
    shares = np.where(np.eye(len(names)), np.nan, 100 * row_shares(changes))
    matrix(axes, factors, names, names, shading, numbers=shares)
    frame(axes, np.array(found.significant))
    axes.set(xlabel="The type that follows (% of the row's changes)", ylabel="The type that ends")
    colour_bar([axes], shading, "Changes, as a multiple of chance")
    figure.axes[-1].set_yticks(range(-3, 4), ["≤ 1/8", "1/4", "1/2", "1", "2", "4", "≥ 8"])
    return figure
