"""The internal metrics (China's Figure 2), and their course as types are added."""

from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.markers import families, markers
from ctc_engine.plots.elements.sheet import across, cells, chart, literal, sheet
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_rows
from ctc_engine.specs.evaluation import Chance, Result
from ctc_engine.text.criteria import METRICS

_CHANCE, _RANGE = "0.45", "0.87"
_CHANCE_KEY = "Chance: mean and range"


def edr_pcr(
    results: list[Result], classifications: dict[str, Classification], chances: list[Chance]
) -> Figure:
    """Methods often all but coincide, so each metric also has a panel with a named row for each."""
    figure, (edr, pcr, both) = sheet(
        np.array([[0, 0], [1, 0], [2.25, 0]]), (2.6, max(2.8, 0.24 * len(results))), (0.25, 0)
    )
    styles = markers(results, classifications)
    for family in families(results, classifications):
        path = np.array([(one.metrics.edr, one.metrics.pcr) for one in family], float)
        if len(family) > 1:
            # They share a marker, so a line gives their order and its ends their k.
            both.plot(*path.T, color=styles[family[0].classification]["color"], linewidth=0.8)
            for end in 0, -1:
                both.annotate(str(family[end].k), path[end], (5, -9), textcoords="offset points", size=8)
    drawn = {key: chance.criteria for chance in chances for key in chance.classifications}
    for row, result in enumerate(results):
        for axes, metric in (edr, "edr"), (pcr, "pcr"):
            if one := drawn.get(result.classification, {}).get(metric):
                axes.fill_betweenx([row - 0.5, row + 0.5], one.low, one.high, color=_RANGE, lw=0, zorder=0)
                axes.vlines(one.mean, row - 0.5, row + 0.5, _CHANCE, linewidth=1, zorder=1)
        style = styles[result.classification]
        x, y = np.array([result.metrics.edr, result.metrics.pcr], float)
        edr.plot(x, row, **style)
        pcr.plot(y, row, **style)
        both.plot(x, y, **style)
        if runs := result.runs:
            bars = {"color": style["color"], "marker": "o", "markersize": 3, "capsize": 2, "linewidth": 1}
            edr.errorbar(runs.edr.mean, row + 0.3, xerr=runs.edr.sd, **bars)
            if runs.pcr:
                pcr.errorbar(runs.pcr.mean, row + 0.3, xerr=runs.pcr.sd, **bars)
                both.errorbar(runs.edr.mean, runs.pcr.mean, runs.pcr.sd, runs.edr.sd, **bars)
    for axes, name in [(edr, "EDR"), (pcr, "PCR"), (both, "EDR")]:
        axes.set(xlabel=name, xmargin=0.08)
        axes.locator_params("x", nbins=4)
        chart(axes, "both")
    for axes in edr, pcr:
        name_rows(axes, [result.label for result in results])
    pcr.tick_params(labelleft=False)
    both.set_ylabel("PCR")
    keys: dict[str, Any] = {_CHANCE_KEY: _chance_key()} if chances else {}
    if any(result.runs for result in results):
        kept = Line2D([], [], color="0.4", marker="o", linestyle="")
        spread = Line2D([], [], color="0.4", marker="o", markersize=3, linewidth=1)
        keys = {"The classification kept": kept, "Mean of the runs ± one standard deviation": spread} | keys
    if keys:
        pcr.legend(
            keys.values(),
            keys,
            ncols=3,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            borderaxespad=1.5,
            frameon=False,
        )
    return figure


def by_k(results: list[Result], classifications: dict[str, Classification], chances: list[Chance]) -> Figure:
    """A line joins the classifications whose specs differ only in size."""
    if len({result.k for result in results}) < 2:
        raise unavailable("All have the same number of types. Give a study's method a list for `k`.")
    grouped, styles = families(results, classifications), markers(results, classifications)
    columns = across(6, 3)
    figure, panels = sheet(cells(6, columns), (2.7, 2), (0.9, 0.55))
    units = literal(", ".join(dict.fromkeys(result.units for result in results)))
    for axes, (metric, name) in zip(panels, METRICS.items(), strict=False):
        for family in grouped:
            values = np.array([getattr(result.metrics, metric) for result in family], float)
            axes.plot([result.k for result in family], values, **styles[family[0].classification])
        _draw_chance(axes, chances, metric)
        axes.set_ylabel(f"{name} ({units})" if metric == "wsd" else name)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        chart(axes)
    for axes in panels[-columns:]:
        axes.set_xlabel("Number of types")
    labels = [literal(_family_name(family)) for family in grouped]
    place = 0.5, 0.65 / figure.get_figheight()
    keys: list[Any] = [*panels[0].lines[: len(labels)], *[_chance_key()] * bool(chances)]
    labels += [_CHANCE_KEY] * bool(chances)
    figure.legend(keys, labels, ncols=columns, loc="upper center", bbox_to_anchor=place, frameon=False)
    return figure


def _draw_chance(axes: Axes, chances: list[Chance], metric: str) -> None:
    """A band, unless some k has several: classifications of other fields each have their own."""
    found = [(one.k, own.low, own.mean, own.high) for one in chances if (own := one.criteria.get(metric))]
    k, low, mean, high = np.reshape(found, (-1, 4)).T
    if len(set(k)) == len(k) > 1:
        axes.fill_between(k, low, high, color=_RANGE, lw=0, zorder=0)
        axes.plot(k, mean, color=_CHANCE, linewidth=1, zorder=1)
    elif found:
        axes.vlines(k, low, high, _RANGE, linewidth=6, zorder=0)
        axes.plot(k, mean, "_", color=_CHANCE, zorder=1)


def _chance_key() -> tuple[Patch, Line2D]:
    return Patch(color=_RANGE), Line2D([], [], color=_CHANCE, linewidth=1)


def _family_name(family: list[Result]) -> str:
    """The words with which all of its labels begin."""
    columns = zip(*(result.label.split() for result in family), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    return " ".join(words[0] for words in shared) or family[0].method
