"""The report on a classification's trends and transitions."""

from functools import partial
from typing import Any

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.climate.trends import trends_figure
from ctc_engine.report import _page, _picture
from ctc_engine.report.climate.cells import marked, probability, with_interval
from ctc_engine.report.tables import Table, _number
from ctc_engine.specs.trends import Trend, Trends
from ctc_engine.text.climate.trends import FIGURES, season_title, transition_rows

_MOST_TRANSITIONS = 40


def trends_report(
    found: Trends, classification: Classification, *, title: str, settings: dict[str, Any]
) -> str:
    return _page(
        "trends.html",
        title,
        settings,
        classification=classification,
        found=found,
        figure=partial(_picture, trends_figure, FIGURES),
        frequency=_slopes(found, found.frequency, "frequency", "percentage points", "Mean (%)", 100),
        persistence=_slopes(found, found.persistence, "mean spell", "days", "Mean (days)", 1),
        transitions=_transitions(found),
        incomplete=_incomplete(found),
    )


def _slopes(found: Trends, trends: list[Trend], measure: str, unit: str, mean: str, scale: float) -> Table:
    rows = [
        [
            season_title(found, one.season),
            one.name,
            one.seasons,
            _number(one.mean and scale * one.mean, ".1f"),
            marked(with_interval(one.slope, one.slope_low, one.slope_high), one.significant),
            probability(one.p),
            probability(one.p_adjusted),
        ]
        for one in trends
        if one.p is not None
    ]
    caption = f"Trends in {measure}, in {unit} a decade. * marks those that are significant."
    return Table(
        caption, ["Season", "Type", "Seasons", mean, "Slope (95% interval)", "p", "Adjusted p"], rows, 2
    )


def _transitions(found: Trends) -> Table:
    changes = transition_rows(found.transitions)
    preferred = sorted(
        (row for row in changes if row["significant"] and row["days"] > row["expected"]),
        key=lambda row: row["p"],
    )
    rows = [
        [
            *(found.names[row[end] - 1] for end in ("from", "to")),
            row["days"],
            f"{row['expected']:.1f}",
            f"{row['days'] / row['expected']:.2f}",
            probability(row["p"]),
        ]
        for row in preferred[:_MOST_TRANSITIONS]
    ]
    caption = "Changes that are significantly more common than by chance, the clearest first."
    caption += f" These are {len(rows)} of {len(preferred)}." * (len(rows) < len(preferred))
    return Table(caption, ["From", "To", "Changes", "By chance", "Multiple", "p"], rows, 2)


def _incomplete(found: Trends) -> Table:
    rows = [
        [season_title(found, one.season), one.year, one.days, one.expected_days]
        for one in found.seasons
        if not one.complete
    ]
    caption = "Incomplete seasons, which enter no trend. A season takes the year in which it ends."
    return Table(caption, ["Season", "Year", "Days", "Of"], rows)
