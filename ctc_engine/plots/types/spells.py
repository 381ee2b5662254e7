"""How long types last (China's Table 1, drawn)."""

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ctc_engine.classification.classification import Classification
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.plots.elements.colours import BLUE, ORANGE, ink, type_colours
from ctc_engine.plots.elements.matrix import percent
from ctc_engine.plots.elements.sheet import across, cells, chart, literal, sheet
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_columns, name_rows, type_names
from ctc_engine.specs.evaluation import SPELL_CLASSES, Result

_NO_SPELLS = "No two days are consecutive, so there are no spells. Classify with `selection.every` of 1."


def of_types(classification: Classification) -> Figure:
    names = type_names(classification)
    if not (found := persistence(classification.catalogue, len(names))):
        raise unavailable(_NO_SPELLS)
    longest = max(len(literal(name)) for name in names)
    figure, (classes, means) = sheet(
        cells(2, across(2, 2)), (4.4, max(3, 0.15 * len(names))), (0.7 + 0.08 * longest, 0.9)
    )
    counts = [(-0.2, "days", found.by_days, BLUE), (0.2, "spells", found.by_spells, ORANGE)]
    for shift, counted, spells, colour in counts:
        shares, label = percent(list(spells.shares.values())), f"Of {counted} (mean {spells.mean:.1f} days)"
        bars = classes.bar(np.arange(len(shares)) + shift, shares, 0.4, color=colour, label=label)
        classes.bar_label(bars, fmt="%.1f", fontsize=8, padding=2)
    classes.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    classes.set(xlabel="Length of spell (days)", ylabel="Share (%)", ymargin=0.1)
    name_columns(classes, list(SPELL_CLASSES))
    means.barh(
        range(len(names)), np.array(found.mean_by_type, float), color=type_colours(classification, ORANGE)
    )
    means.set_xlabel("Mean spell (days)")
    name_rows(means, names)
    chart(classes)
    chart(means, "x")
    return figure


def of_results(results: list[Result]) -> Figure:
    found = [(result.label, result.persistence) for result in results if result.persistence]
    if not found:
        raise unavailable(_NO_SPELLS)
    figure, panels = sheet(cells(2, 2), (3.9, 0.2 + 0.28 * len(found)), (0.9, 0))
    colours = colormaps["YlGnBu"](np.linspace(0.12, 0.92, len(SPELL_CLASSES)))
    for axes, counted in zip(panels, ["days", "spells"], strict=True):
        spells = [getattr(one, f"by_{counted}") for _, one in found]
        table = percent([list(one.shares.values()) for one in spells]).T
        for shares, left, colour in zip(table, table.cumsum(axis=0) - table, colours, strict=True):
            bars = axes.barh(range(len(found)), shares, left=left, color=colour)
            labels = [f"{share:.0f}" if share > 4.5 else "" for share in shares]
            axes.bar_label(bars, labels, label_type="center", fontsize=8, color=ink(colour))
        for row, one in enumerate(spells):
            axes.text(102, row, f"{one.mean:.1f} d", va="center", fontsize=9)
        axes.text(102, -0.6, "Mean", fontsize=9)
        axes.set(xlim=(0, 100), xlabel=f"Share of {counted} (%)")
        name_rows(axes, [label for label, _ in found])
    panels[1].set_yticks([])
    figure.legend(
        [Patch(facecolor=colour) for colour in colours],
        list(SPELL_CLASSES),
        title="Length of spell (days)",
        ncols=len(SPELL_CLASSES),
        loc="upper center",
        bbox_to_anchor=(0.5, 0.65 / figure.get_figheight()),
        frameon=False,
    )
    return figure
