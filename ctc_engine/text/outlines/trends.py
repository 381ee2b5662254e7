"""The outline of a classification's trends and transitions."""

from ctc_engine.specs.trends import Trend, Trends
from ctc_engine.text.cells import Table, formatted, marked, probability, with_interval
from ctc_engine.text.climate.trends import FIGURES, season_title, transition_rows
from ctc_engine.text.outlines import BRACKETS, Composites, Draft, Outline, Plot, filled
from ctc_engine.text.type_titles import title, titles

_MOST_TRANSITIONS = 40
_METHODS = {
    "Trends": "A trend is Sen's slope of one value a year, with Sen's interval and the two-sided "
    "Mann-Kendall test. Only complete seasons enter: those with 90% of their days, and half of each month's. "
    "Years are taken as independent, so a swing over decades can pass for a trend, as can a change in the "
    "observations behind a reanalysis. The false discovery rate is held over all seasons and types together "
    "(Benjamini and Hochberg).",
    "Spells": "A season's mean spell is a type's days whose next day is known, over those of them on which "
    "it ended. So a gap in the record shortens no spell.",
    "Transitions": "Transitions are tested on changes of type alone. By chance, each type would end and "
    "begin as often as it did in each month, and what began would not depend on what ended. The spread "
    "allowed is that between years. Types with similar maps follow each other more often than that, even in "
    "red noise, so a preferred transition is no proof of a dynamical path.",
}


def outline(found: Trends) -> Outline:
    def plot(name: str, applies: object) -> Plot | None:
        return Plot(name, FIGURES[name]) if applies else None

    sections: Draft = {
        "Frequency": [
            plot("frequency", any(one.slope_low is not None for one in found.frequency)),
            plot("series", found.seasons),
            _slopes(found, found.frequency, "frequency", "percentage points", "Mean (%)", 100),
        ],
        "Persistence": [
            plot("persistence", any(one.slope_low is not None for one in found.persistence)),
            _slopes(found, found.persistence, "mean spell", "days", "Mean (days)", 1),
        ],
        "Transitions": [plot("transitions", found.transitions), _transitions(found)],
        "The record": [Composites(), _incomplete(found)],
    }
    return Outline([*found.findings, BRACKETS], found.notes, filled(sections), _METHODS)


def _slopes(found: Trends, trends: list[Trend], measure: str, unit: str, mean: str, scale: float) -> Table:
    rows = [
        [
            season_title(found, one.season),
            title(one.type, one.name),
            one.seasons,
            formatted(one.mean and scale * one.mean, ".1f"),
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
    changes, names = transition_rows(found.transitions), titles(found.names)
    preferred = sorted(
        (row for row in changes if row["significant"] and row["days"] > row["expected"]),
        key=lambda row: row["p"],
    )
    rows = [
        [
            *(names[row[end] - 1] for end in ("from", "to")),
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
