"""A forecast run: each day's probabilities of the types, stacked, beside their usual frequency."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.colours import ink, type_colours
from ctc_engine.plots.elements.sheet import cells, chart, literal, sheet, title
from ctc_engine.plots.elements.ticks import name_columns
from ctc_engine.specs.forecast import ForecastRun
from ctc_engine.text.months import MONTHS

_MOST_NUMBERED_DAYS, _LEAST_NUMBERED_SHARE = 35, 0.05
_LEGEND_ROWS = 18


def probabilities(classification: Classification, run: ForecastRun, system: str = "") -> Figure:
    """A day that the run lacks leaves a gap. The usual frequency is the mean over the run's days."""
    types, days = classification.types, run.days
    colours = type_colours(classification)
    figure, (axes,) = sheet(cells(1, 1), (9, 4))

    def table(rows: Sequence[dict[str, float]]) -> np.ndarray:
        return np.array([[row[str(number)] for number in range(1, len(types) + 1)] for row in rows])

    places = [day.lead_days - days[0].lead_days for day in days]
    labels = [""] * (places[-1] + 1)
    for place, day in zip(places, days, strict=True):
        labels[place] = f"{int(day.date[8:])} {MONTHS[int(day.date[5:7]) - 1]}"
    numbered = len(labels) <= _MOST_NUMBERED_DAYS
    _stack(axes, places, table([day.probabilities for day in days]), colours, numbered)
    if usual := [day.climatology for day in days if day.climatology]:
        axes.axvline(len(labels), color="0.3", linewidth=0.8)
        _stack(axes, [len(labels) + 1], table(usual).mean(axis=0, keepdims=True), colours, numbered)
        labels += ["", "Climate"]
    name_columns(axes, labels)
    # Thinning must not take the name from the last bar.
    kept = sorted({*places} & {*axes.get_xticks()} | {len(labels) - 1})
    axes.set_xticks(kept, [labels[int(tick)] for tick in kept])
    axes.tick_params("x", length=0)
    axes.set(ylim=(0, 100), ylabel="Probability (%)")
    chart(axes)

    title(axes, *described(run, system))
    axes.legend(
        [Patch(facecolor=colour) for colour in colours[::-1]],
        [literal(info.title, 34) for info in reversed(types)],
        ncols=1 + (len(types) - 1) // _LEGEND_ROWS,
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        frameon=False,
        fontsize=9,
    )
    return figure


def described(run: ForecastRun, system: str) -> tuple[str, str]:
    """Which run it is, and how large."""
    sizes = [day.members for day in run.days]
    members = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
    name = f"{system} run" if system else "Run"
    return f"{name} of {run.start[:16].replace('T', ' ')} UTC", f"{members} member{'s' * (members != '1')}"


def _stack(axes: Axes, places: list[int], shares: np.ndarray, colours: np.ndarray, numbered: bool) -> None:
    floors = shares.cumsum(axis=1) - shares
    for day, type in zip(*shares.nonzero(), strict=True):
        height, floor, colour = 100 * shares[day, type], 100 * floors[day, type], colours[type]
        axes.bar(places[day], height, 0.86, floor, color=colour, edgecolor="white", linewidth=0.4)
        if numbered and shares[day, type] >= _LEAST_NUMBERED_SHARE:
            middle = places[day], floor + height / 2
            axes.text(*middle, str(type + 1), color=ink(colour), ha="center", va="center_baseline", size=8)
