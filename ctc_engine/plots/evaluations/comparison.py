"""Classifications against their refits (China's Figures 7 and 8) and each other (Europe's Table 3)."""

import numpy as np
from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.numerics.contingency import row_shares
from ctc_engine.plots.elements.matrix import matrix, percent, scale
from ctc_engine.plots.elements.sheet import across, cells, colour_bar, literal, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import numbers, type_names
from ctc_engine.specs.evaluation import Evaluation, Result

_ALONE = "There is only one classification. Evaluate two or more together."


def stability(results: list[Result], along: str) -> Figure:
    refits = [
        (result.label, refit) for result in results if (refit := getattr(result.stability, along, None))
    ]
    if not any(refit.confusion for _, refit in refits):
        raise unavailable(
            refits[0][1].reason if refits else f"Evaluate with `stability.{along}` to get refits."
        )
    usual = 3 if max(len(refit.confusion) for _, refit in refits) <= 14 else 2
    columns, side = across(len(refits), usual), 10.2 / usual - 0.55
    figure, panels = sheet(cells(len(refits), columns), (side, side), (0.55, 0.75), rigid=True)
    shading = scale(0, 100)
    for axes, (label, refit) in zip(panels, refits, strict=True):
        if not refit.confusion:
            title(axes, label)
            axes.set(xticks=[], yticks=[])
            axes.text(0.5, 0.5, "It could not be refitted", ha="center", va="center", color="0.3")
            continue
        names = numbers(len(refit.confusion))
        matrix(axes, percent(refit.confusion), names, names, shading)
        title(axes, label, f"macro recall {refit.macro_recall:.1%}")
        less = "on means of {0} by {0} points" if along == "coarsen" else "on one day in {0}"
        axes.set_xlabel(f"Type {less.format(refit.factor)}")
    for axes in panels[::columns]:
        axes.set_ylabel("Original type")
    colour_bar(panels, shading, "Share of the original type's days (%)")
    return figure


def agreement_shares(evaluation: Evaluation, first: str, second: str) -> np.ndarray:
    """The share of the days of each of the first's types in each of the second's."""
    if not (found := evaluation.comparison(first, second)):
        raise unavailable(f"Choose two different classifications from {', '.join(evaluation.labels)}.")
    if not found.days:
        raise unavailable("The two classifications have no day in common.")
    counts = np.array(found.counts)
    return row_shares(counts if found.first == first else counts.T)


def agreement(
    evaluation: Evaluation, classifications: dict[str, Classification], pair: tuple[str, str] | None
) -> Figure:
    labels = evaluation.labels
    if len(labels) < 2:
        raise unavailable(_ALONE)
    first, second = pair or list(labels)[:2]
    shares = agreement_shares(evaluation, first, second)
    rows, columns = type_names(classifications[first]), type_names(classifications[second])
    size = np.clip(0.62 * len(columns), 3, 9), np.clip(0.27 * len(rows), 2, 10)
    figure, (axes,) = sheet(cells(1, 1), size)
    shading = scale(0, 100)
    matrix(axes, percent(shares), rows, columns, shading)
    axes.set(ylabel=literal(labels[first]), xlabel=literal(labels[second]))
    colour_bar([axes], shading, "Share of the row's days (%)")
    return figure


def similarity(evaluation: Evaluation) -> Figure:
    keys = list(evaluation.labels)
    if len(keys) < 2:
        raise unavailable(_ALONE)
    table = np.eye(len(keys))
    for found in evaluation.comparisons:
        row, column = keys.index(found.first), keys.index(found.second)
        table[row, column] = table[column, row] = np.array(found.adjusted_rand, float)
    side = np.clip(0.45 * len(keys), 2.5, 9)
    figure, (axes,) = sheet(cells(1, 1), (side, max(0.75 * side, 2.5)))
    labels, shading = list(evaluation.labels.values()), scale(0, 1)
    matrix(axes, table, labels, labels, shading, decimals=2)
    colour_bar([axes], shading, "Adjusted Rand index")
    return figure
