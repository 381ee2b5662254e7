"""A forecast run's regime indices, member by member, after the analyses that lead up to it."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ctc_engine.classification import regime_series
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.plots.elements.colours import type_colours
from ctc_engine.plots.elements.sheet import across, cells, chart, heading, legend_below, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_days, numbered
from ctc_engine.plots.elements.traces import INDEX, along, rule_threshold, trace
from ctc_engine.plots.forecasts.probabilities import described
from ctc_engine.specs.forecast import ForecastRun

_GAP = 0.2, 0.62


def plume(classification: Classification, run: ForecastRun, analyses: Catalogue, system: str = "") -> Figure:
    """Analyses of the run's own days are drawn too, so that an old run shows how it fared."""
    regimes = regime_series.require_regimes(classification.model.regimes)
    if not all(by_day := [day.member_indices or {} for day in run.days]):
        raise unavailable(
            "This run holds no regime indices. Make the forecast again with this classification."
        )
    axis, places = _axis(run, analyses)
    types = [info for info in classification.types if str(info.type) in by_day[0]]
    members = sorted({member for day in by_day for member in day[str(types[0].type)]}, key=int)
    columns = across(len(types), 2 if len(types) in (2, 4) else 3 if len(types) in (3, 5, 6, 9) else 4)
    figure, panels = sheet(cells(len(types), columns), (min(10.2 / columns, 6) - _GAP[0], 2), _GAP)

    colours, keys = type_colours(classification), dict[str, Artist]()
    for axes, info in zip(panels, types, strict=True):
        number, colour = str(info.type), colours[info.type - 1]
        table = np.full((len(members), len(axis)), np.nan)
        table[:, places] = np.array([[day[number].get(one) for day in by_day] for one in members], float)
        low, mean, high = np.full((3, len(axis)), np.nan)
        low[places], high[places] = np.nanquantile(table[:, places], [0.1, 0.9], axis=0)
        mean[places] = np.nanmean(table[:, places], axis=0)
        axes.fill_between(range(len(axis)), low, high, color=colour, alpha=0.25, linewidth=0)
        for member in table:
            trace(axes, member, color=0.85 * colour, linewidth=0.5, alpha=0.5)
        trace(axes, mean, color=0.7 * colour, linewidth=2.4, gid="mean")
        if number in analyses.indices and np.isin(axis, analyses.dates).any():
            analysed = along(axis, analyses.dates, analyses.indices[number])
            keys["Analyses"] = trace(axes, analysed, color="black", linewidth=1.3, gid="analyses")
        threshold = rule_threshold(axes, regimes)
        axes.axvline(places[0] - run.days[0].lead_days, color="0.5", linewidth=0.8, linestyle=":")
        name_days(axes, axis)
        title(axes, numbered(info))
        chart(axes)
    limits = np.array([axes.get_ylim() for axes in panels])
    for place, axes in enumerate(panels):
        axes.set(ylim=(limits.min(), limits.max()), ylabel="" if place % columns else INDEX)
        axes.tick_params(labelleft=not place % columns)
    keys |= {
        "Members": Line2D([], [], color="0.5", linewidth=0.5),
        "Their mean": Line2D([], [], color="0.4", linewidth=2.4),
        "10th to 90th percentile": Patch(facecolor="0.85"),
        str(threshold.get_label()): threshold,
    }
    heading(panels[0], ", ".join(described(run, system)))
    legend_below(panels, list(keys.values()), list(keys), drop=0.45)
    return figure


def _axis(run: ForecastRun, analyses: Catalogue) -> tuple[np.ndarray, np.ndarray]:
    """The dates shown, and the places of the run's days among them. It begins early only for analyses."""
    own = np.array([dates.parse(day.date) for day in run.days])
    leads = np.array([day.lead_days for day in run.days])
    start = dates.ordinals(own[:1], analyses.calendar)[0] - leads[0]
    axis = dates.from_ordinals(
        start + np.arange(-regime_series.DAYS_BEFORE_A_RUN, leads[-1] + 1), analyses.calendar
    )
    axis[leads + regime_series.DAYS_BEFORE_A_RUN] = own
    held = np.flatnonzero(np.isin(axis, analyses.dates))
    first = held.min(initial=regime_series.DAYS_BEFORE_A_RUN)
    return axis[first:], leads + regime_series.DAYS_BEFORE_A_RUN - first
