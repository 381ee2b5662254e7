"""A verification: skill by lead, and reliability."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pydantic import BaseModel

from ctc_engine.classification.classification import Classification
from ctc_engine.plots import draw
from ctc_engine.plots.elements.colours import distinct, type_colours
from ctc_engine.plots.elements.sheet import across, cells, chart, literal, sheet, title
from ctc_engine.plots.elements.style import unavailable
from ctc_engine.specs.verification import LeadSkill, Skill
from ctc_engine.text.display import counted

_MOST_BANDS, _MOST_LINES, _MOST_PANELS, _LEGEND_ROWS = 4, 40, 6, 14
_FLOOR = -1
"""Skill has no lower bound, and one wild interval would flatten all the lines."""

Lines = list[tuple[str, np.ndarray, list[LeadSkill]]]
"""Each one's label, colour and scores."""


def skill_figure(name: str, classification: Classification, skill: Skill) -> Figure:
    figures: dict[str, Callable[[], Figure]] = {
        "skill": lambda: _with_key(_by_lead, classification, skill),
        "reliability": lambda: _with_key(_reliability, classification, skill),
    }
    return draw(name, figures)


def _with_key(
    chart_of: Callable[[Skill, Lines], list[Axes]], classification: Classification, skill: Skill
) -> Figure:
    if not skill.leads:
        raise unavailable(" ".join(skill.notes))
    if len(skill.groups) > _MOST_LINES:
        raise unavailable(f"It has room for {_MOST_LINES} groups, not {len(skill.groups)}. Ask for fewer.")
    lines = _lines(classification, skill)
    panels = chart_of(skill, lines)
    figure = panels[0].get_figure(root=True)
    assert figure
    right, top = np.max([axes.get_position().max for axes in panels], axis=0)
    figure.legend(
        [Line2D([], [], color=tuple(colour), marker="o", markersize=4) for _, colour, _ in lines],
        [literal(label, 34) for label, _, _ in lines],
        title=_subject(classification, skill),
        alignment="left",
        ncols=1 + (len(lines) - 1) // _LEGEND_ROWS,
        loc="upper left",
        bbox_to_anchor=(right + 0.01, top),
        frameon=False,
        fontsize=9,
    )
    return figure


def _lines(classification: Classification, skill: Skill) -> Lines:
    if skill.asked.by == "type":
        labels, colours = [info.title for info in classification.types], type_colours(classification)
    else:
        labels = [group.group for group in skill.groups] or ["All cases"]
        colours = distinct(len(labels))
    scores = [group.leads for group in skill.groups] or [skill.leads]
    return list(zip(labels, colours, scores, strict=True))


def _subject(classification: Classification, skill: Skill) -> str:
    asked = skill.asked
    facts = [
        skill.system,
        asked.type and classification.types[asked.type - 1].title,
        asked.period and f"{asked.period.start or 'The start'} to {asked.period.end or 'the end'}",
        asked.season,
        asked.hour is not None and f"{asked.hour:02} UTC runs",
        skill.against and f"Cases shared with {skill.against}",
        asked.provisional and "With provisional days",
        "95% intervals" if len(skill.groups) <= _MOST_BANDS else "",
    ]
    return "\n".join(literal(str(fact)) for fact in facts if fact)


def _by_lead(skill: Skill, lines: Lines) -> list[Axes]:
    headings = {
        "climatology_skill": "Against climatology",
        "persistence_skill": "Against persistence",
        "against_skill": f"Against {skill.against}",
        "calibrated_skill": "Calibrated against raw",
    }
    shown = [field for field in headings if np.isfinite(_column(skill.leads, field)).any()]
    if not shown:
        raise unavailable("No case has a climatology or an analysis on the day before its run.")
    _, panels = sheet(
        cells(len(shown), across(len(shown), 2 if len(shown) == len(headings) else 3)), (3.2, 2.4)
    )
    for axes, field in zip(panels, shown, strict=True):
        for _, colour, leads in lines:
            days = _column(leads, "lead_days")
            axes.plot(days, _column(leads, field), color=colour, marker="o", markersize=3)
            if len(lines) <= _MOST_BANDS:
                ends = _column(leads, f"{field}_low"), _column(leads, f"{field}_high")
                axes.fill_between(days, *ends, color=colour, alpha=0.18, linewidth=int(len(days) == 1))
        axes.axhline(0, color="0.3", linewidth=0.8)
        lowest = np.nanmin(np.concatenate([_column(leads, field) for _, _, leads in lines]))
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(bottom, min(_FLOOR, 1.05 * lowest)), min(top, 1.05))
        axes.set(xlabel="Lead (days)", ylabel="Brier skill score")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        chart(axes)
        title(axes, headings[field])
    return panels


def _reliability(skill: Skill, lines: Lines) -> list[Axes]:
    """Leads differ in their reliability, so some are shown apart and none is pooled."""
    picked = np.unique(np.linspace(0, len(skill.leads) - 1, _MOST_PANELS).round().astype(int))
    _, panels = sheet(cells(len(picked), across(len(picked), 3)), (2.6, 2.6))
    for axes, whole in zip(panels, (skill.leads[place] for place in picked), strict=True):
        axes.plot([0, 100], [0, 100], color="0.3", linewidth=0.8)
        for _, colour, leads in lines:
            tenths = [one for lead in leads if lead.lead_days == whole.lead_days for one in lead.reliability]
            said, seen, low, high = (
                100 * _column(tenths, field)
                for field in ("forecast", "observed", "observed_low", "observed_high")
            )
            counts = _column(tenths, "count")
            axes.plot(said, seen, color=colour, linewidth=1)
            axes.scatter(said, seen, 4 + 150 * counts / counts.sum(), color=colour, clip_on=False, zorder=3)
            if len(lines) <= _MOST_BANDS:
                axes.vlines(said, low, high, color=colour, alpha=0.45)
        axes.set(xlim=(0, 100), ylim=(0, 100), xlabel="Forecast probability (%)", ylabel="Occurred (%)")
        chart(axes, "both")
        title(axes, f"Lead {whole.lead_days}", counted(whole.cases, "case"))
    return panels


def _column(rows: Sequence[BaseModel], field: str) -> np.ndarray:
    return np.array([getattr(row, field) for row in rows], float)
