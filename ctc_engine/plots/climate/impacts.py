"""An impact study's figures: maps of a grid, intervals of a few series, or a table of many."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from ctc_engine.classification.classification import Classification
from ctc_engine.data.grid import Grid
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.numerics.resampling import LEVEL
from ctc_engine.plots import draw
from ctc_engine.plots.elements.colours import BLUE
from ctc_engine.plots.elements.maps import Atlas
from ctc_engine.plots.elements.shading import SHARES_OF_NORMAL, Shading, percent_of_normal
from ctc_engine.plots.elements.sheet import across, cells, chart, literal, sheet, title, units_of
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.plots.elements.ticks import name_columns, name_rows, type_names
from ctc_engine.text import places

_MOST_PANELS = 12
_RATIOS = 0.1, 0.25, 0.5, 0.8, 1.25, 2, 3, 5


@dataclass(frozen=True, eq=False)
class _Shown:
    """Arrays are rows by series. The rows are types, or the parts of something."""

    rows: list[str]
    values: np.ndarray
    marked: np.ndarray
    """Which are significant, for the first rows. The others have no test."""
    label: str
    palette: str
    ends: np.ndarray | None = None
    neutral: float = 0
    edges: tuple[float, ...] = ()
    beside: np.ndarray | None = None
    """What the values are to be compared with."""
    notes: list[str] = field(default_factory=list)


def impact_figure(name: str, found: ImpactFigures, classification: Classification) -> Figure:
    figures = {
        "anomaly": _anomaly,
        "risk_ratio": _risk,
        "rain_share": _rain,
        "skill": _skill,
        "change": _change,
    }

    def drawn() -> Figure:
        shown = figures[name](found, type_names(classification))
        if np.isnan(shown.values).all():
            raise unavailable(f"These days give no `{name}`. {' '.join(found.summary.notes)}".strip())
        if (grid := found.grid) and (min(grid.shape) > 1 or grid.size > _MOST_PANELS):
            return _maps(shown, grid)
        names = [places.series(one, found.summary.extent) for one in found.names]
        return (_intervals if len(names) <= _MOST_PANELS else _table)(shown, names)

    return draw(name, dict.fromkeys(figures, drawn))


def _anomaly(found: ImpactFigures, types: list[str]) -> _Shown:
    if found.summary.quantity == "precipitation" and found.summary.series > _MOST_PANELS:
        # On one scale of amounts, dry places and dry types would be blank.
        values = percent_of_normal(found["mean"], found["anomaly"])
        label, marked = "Precipitation (% of normal)", found["significant"] & ~np.isnan(values)
        return _Shown(types, values, marked, label, "BrBG", None, 100, SHARES_OF_NORMAL, notes=_shares(found))
    label = f"{_measured(found)} anomaly ({units_of(found.summary.units)})".removesuffix(" ()")
    values, ends = found["anomaly"], _ends(found, "anomaly")
    return _Shown(types, values, found["significant"], label, _palette(found), ends, notes=_shares(found))


def _risk(found: ImpactFigures, types: list[str]) -> _Shown:
    label = f"Risk ratio of a day\n{units_of(found.summary.event)}"
    marked, ends = found["risk_ratio_significant"], _ends(found, "risk_ratio")
    return _Shown(types, found["risk_ratio"], marked, label, "PuOr_r", ends, 1, _RATIOS, notes=_shares(found))


def _rain(found: ImpactFigures, types: list[str]) -> _Shown:
    if "rain_share" not in found.arrays:
        raise unavailable(
            f"`rain_share` is of precipitation, and this impact is on {found.summary.long_name}."
        )
    values, ends = 100 * found["rain_share"], 100 * _ends(found, "rain_share")
    edges = tuple(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, np.nanmax(values, initial=1)))[1:]
    unmarked, days = np.zeros((0, values.shape[1]), bool), 100 * found["day_share"]
    label = "Share of the rain (%)"
    return _Shown(types, values, unmarked, label, "BrBG", ends, 0, edges, days, _shares(found))


def _skill(found: ImpactFigures, types: list[str]) -> _Shown:
    values = 100 * np.array([found["explained_variance"], found["brier_skill"]])
    marked = found["p_adjusted"][None] <= LEVEL
    return _Shown(["Explained variance", "Brier skill"], values, marked, "Variance and skill (%)", "PRGn")


def _change(found: ImpactFigures, types: list[str]) -> _Shown:
    if not found.summary.periods:
        raise unavailable("`change` needs an impact that was asked for with `periods`.")
    parts = {"total": "Total", "frequency": "Frequencies", "within": "Within types", "combined": "Combined"}
    values = np.array([found[part] for part in parts])
    ends, marked = np.full((2, *values.shape), np.nan), found["total_significant"][None]
    ends[:, :3] = np.stack([_ends(found, part) for part in list(parts)[:3]], axis=1)
    label = f"Change in {found.summary.long_name} ({units_of(found.summary.units)})".removesuffix(" ()")
    return _Shown(list(parts.values()), values, marked, label, _palette(found), ends)


def _maps(shown: _Shown, grid: Grid) -> Figure:
    atlas, shading = Atlas(grid, len(shown.rows)), _shading(shown)
    for row, axes in enumerate(atlas.panels):
        atlas.title(axes, shown.rows[row], shown.notes[row] if shown.notes else "")
        atlas.shade(axes, shown.values[row].reshape(grid.shape), shading)
    for axes, marked in zip(atlas.panels, shown.marked, strict=False):
        atlas.stipple(axes, marked.reshape(grid.shape))
    shading.bar(atlas.panels, _lines(shown.label))
    return atlas.figure


def _intervals(shown: _Shown, names: list[str]) -> Figure:
    """A panel for each series, all on one scale."""
    columns, rows = across(len(names), 2 if len(names) == 4 else 3), np.arange(len(shown.rows))
    size = min(9 / columns, 5.5), np.clip(0.26 * len(rows), 0.9, 7)
    figure, panels = sheet(cells(len(names), columns), size, (0.35, 0.7))
    ends = np.array([shown.values] * 2) if shown.ends is None else shown.ends
    reach = np.r_[
        ends.ravel(),
        shown.values.ravel(),
        shown.neutral,
        [] if shown.beside is None else shown.beside.ravel(),
    ]
    low, high = np.nanmin(reach), np.nanmax(reach)
    for series, axes in enumerate(panels):
        values, tested = shown.values[:, series], len(shown.marked)
        chart(axes, "x")
        axes.axvline(shown.neutral, color="0.3", linewidth=0.8)
        axes.hlines(rows, *ends[:, :, series], color=BLUE, linewidth=1.4)
        if shown.beside is not None:
            axes.plot(shown.beside[:, series], rows, "|", color="0.45", markersize=11, markeredgewidth=2)
        over_frame: dict[str, Any] = {"zorder": 3, "clip_on": False, "in_layout": False}
        faces = np.where(shown.marked[:, series], BLUE, "white")
        axes.scatter(values[:tested], rows[:tested], 24, faces, edgecolors=BLUE, **over_frame)
        axes.plot(values[tested:], rows[tested:], "D", color="0.25", markersize=3.5, **over_frame)
        _scale(axes, shown, low, high)
        name_rows(axes, shown.rows if series % columns == 0 else [""] * len(rows))
        title(axes, names[series])
        if series >= len(names) - columns:
            axes.set_xlabel(_lines(shown.label))
    return figure


def _scale(axes: Axes, shown: _Shown, low: float, high: float) -> None:
    if shown.neutral:  # Ratios: halving and doubling are alike, and none at all has a place too.
        axes.set_xscale("symlog", base=2, linthresh=0.25, linscale=0.5)
        ticks = [
            tick for tick in (0, 0.25, 0.5, *2.0 ** np.arange(0, 12, 1 + (high > 32))) if tick < 2 * high
        ]
        axes.set_xticks(ticks)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlim(low / 1.15, high * 1.15)
    else:
        room = 0.05 * (high - low or 1)
        axes.set_xlim(low - room * (low < 0), high + room)


def _table(shown: _Shown, names: list[str]) -> Figure:
    size = np.clip(0.5 * len(shown.rows), 2, 9), np.clip(0.16 * len(names), 2.6, 12)
    figure, (axes,) = sheet(cells(1, 1), size)
    shading = _shading(shown)
    colours = shading.colours[np.digitize(shown.values.T, shading.edges)]
    colours[np.isnan(shown.values.T)] = 0.85, 0.85, 0.85, 1
    axes.imshow(colours, aspect="auto", interpolation="nearest")
    axes.plot(
        *np.nonzero(shown.marked), "o", color="0.1", markersize=min(2.5, 400 / len(names)), markeredgewidth=0
    )
    name_rows(axes, names)
    name_columns(axes, shown.rows)
    shading.bar([axes], _lines(shown.label))
    return figure


def _shading(shown: _Shown) -> Shading:
    return Shading.of(shown.values, shown.palette, shown.neutral, shown.edges)


def _ends(found: ImpactFigures, name: str) -> np.ndarray:
    return np.array(found.with_interval(name)[1:])


def _shares(found: ImpactFigures) -> list[str]:
    days = found["days"].sum(axis=1)
    return [f"{share:.1%}" if share else "no days" for share in days / days.sum()]


def _measured(found: ImpactFigures) -> str:
    name = found.summary.long_name
    return name[:1].upper() + name[1:]


def _palette(found: ImpactFigures) -> str:
    return "BrBG" if found.summary.quantity == "precipitation" else "RdBu_r"


def _lines(label: str) -> str:
    return "\n".join(literal(line, 70) for line in label.split("\n"))
