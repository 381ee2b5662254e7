"""The outline of climate models against a classification."""

from ctc_engine.specs.projection import Projection
from ctc_engine.text.cells import Table, formatted, marked, percent, probability, with_interval
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.projections import FIGURES
from ctc_engine.text.outlines import BRACKETS, Composites, Draft, Outline, Plot, filled
from ctc_engine.text.type_titles import title

_MOST_MAPPED = 3


def outline(found: Projection, trained_months: set[int]) -> Outline:
    """Of many models, maps are drawn of the two with the most and the least overlap."""
    ranked = [one.label for one in sorted(found.models, key=lambda one: -one.overlap)]
    mapped = ranked if len(ranked) <= _MOST_MAPPED else [ranked[0], ranked[-1]]
    followed = {row.label for row in found.transitions}
    same_months = all(set(one.months) == trained_months for one in found.models)

    def plot(name: str, applies: object = True, label: str | None = None) -> Plot | None:
        return Plot(name, FIGURES[name], label) if applies else None

    sections: Draft = {
        "Frequency": [plot("bias"), _models(found), _agreement(found, "bias"), _bias(found)],
        "Change between the periods": [
            plot("change", found.change),
            _agreement(found, "change"),
            _change(found),
        ],
        "Persistence and transitions": [
            plot("spells", any(row.spell_bias is not None for row in found.table)),
            _spells(found),
            *(plot("transitions", label in followed, label) for label in mapped),
        ],
        "Composites": [
            plot("patterns", any(row.pattern_correlation is not None for row in found.table)),
            Composites("The training days") if same_months else None,
            *(plot("composites", label=label) for label in mapped),
        ],
        "The models' days": [_days(found)],
    }
    return Outline([*found.findings, BRACKETS], found.notes, filled(sections), _methods(found))


def _methods(found: Projection) -> dict[str, str]:
    allowance = (
        "Removing a model's own mean also removes some sampling error, and the intervals of its frequency "
        "bias allow for that. "
    )
    return {
        "Comparison": "Each model is interpolated to the classification's grid, and its days are typed by "
        "the frozen rule. They are compared with the training days of the same months, from all the training "
        'years. Overlap is the sum over the types of the lesser of two frequencies; "if perfect" is what '
        "sampling alone would leave of it, on average. Transition overlap is the same sum over pairs of "
        "consecutive days. A spell ends at any gap in the dates.",
        "Intervals": "Intervals and p come from resampling whole years of both records, which are taken as "
        f"independent, and Welch's t. {allowance if found.own_reference else ''}They cover the variation "
        "between years, but not that between decades or the choice of model. The false discovery rate is "
        "held over each model's types.",
        "Composites": "Days are typed by their likeness to the training types, so once its own mean is "
        "removed even a poor model's composites correlate well with them: do not read that as a pass. "
        "Otherwise the error of its mean map is in every composite, and can outweigh a weak pattern.",
    }


def _days(found: Projection) -> Table:
    rows = [
        [
            one.label,
            one.calendar.replace("_", " "),
            wording.months(one.months),
            f"{start} to {end}",
            days,
            years,
            percent(outliers),
        ]
        for one in found.models
        for start, end, days, years, outliers in (
            (one.start, one.end, one.days, one.years, one.outliers),
            (one.second_start, one.second_end, one.second_days, one.second_years, one.second_outliers),
        )
        if days
    ]
    head = ["Model", "Calendar", "Months", "Period", "Days", "Years", "Outliers (%)"]
    return Table("The models' days. Biases are of the first period.", head, rows, 4)


def _models(found: Projection) -> Table:
    rows = [
        [
            one.label,
            *map(percent, (one.overlap, one.overlap_if_perfect, one.transition_overlap)),
            *(formatted(value, ".2f") for value in (one.pattern_correlation, one.rmse, one.mean_error)),
        ]
        for one in found.models
    ]
    head = ["Model", "Overlap (%)", "If perfect (%)", "Transition overlap (%)", "Pattern correlation"]
    head += [f"Composites' RMSE ({found.units})", f"Mean map's RMSE ({found.units})"]
    return Table("Each model against the training days of the same months.", head, rows)


def _bias(found: Projection) -> Table:
    rows = [
        [
            row.label,
            title(row.type, row.name),
            *map(percent, (row.training_frequency, row.frequency)),
            marked(with_interval(row.bias, row.bias_low, row.bias_high, 100), row.significant),
            probability(row.p),
        ]
        for row in found.table
    ]
    caption = "Bias in frequency, in percentage points. * marks those that are significant."
    return _by_model(found, caption, ["Training (%)", "Model (%)", "Bias (95% interval)", "p"], rows)


def _spells(found: Projection) -> Table:
    rows = [
        [
            row.label,
            title(row.type, row.name),
            *(formatted(days, ".2f") for days in (row.training_mean_spell, row.mean_spell)),
            marked(
                with_interval(row.spell_bias, row.spell_bias_low, row.spell_bias_high), row.spell_significant
            ),
            probability(row.spell_p),
        ]
        for row in found.table
        if row.spell_bias is not None
    ]
    caption = "Bias in mean spell, in days. * marks those that are significant."
    return _by_model(found, caption, ["Training", "Model", "Bias (95% interval)", "p"], rows)


def _change(found: Projection) -> Table:
    rows = [
        [
            row.label,
            title(row.type, row.name),
            *map(percent, (row.first_frequency, row.second_frequency)),
            marked(with_interval(row.change, row.change_low, row.change_high, 100), row.significant),
            probability(row.p),
            marked(
                with_interval(row.spell_change, row.spell_change_low, row.spell_change_high),
                row.spell_significant,
            ),
        ]
        for row in found.change
    ]
    caption = (
        "Change in frequency, in percentage points, and in mean spell. * marks those that are significant."
    )
    head = ["First (%)", "Second (%)", "Change (95% interval)", "p", "Mean spell (days)"]
    return _by_model(found, caption, head, rows)


def _by_model(found: Projection, caption: str, head: list[str], rows: list[list[str]]) -> Table:
    """The rows begin with a model and a type. A lone model needs no column."""
    if len(found.models) == 1:
        return Table(caption, ["Type", *head], [row[1:] for row in rows])
    return Table(caption, ["Model", "Type", *head], rows, 2)


def _agreement(found: Projection, of: str) -> Table:
    rows = [
        [
            title(row.type, row.name),
            marked(with_interval(row.mean, row.minimum, row.maximum, 100), row.robust),
            f"{row.positive} ({row.significant_positive})",
            f"{row.negative} ({row.significant_negative})",
        ]
        for row in found.agreement
        if row.of == of and row.models > 1
    ]
    caption = (
        f"The {of} in frequency across the models, in percentage points. * marks where 80% of them "
        "share a sign, which is significant in over half. Each model or member counts once."
    )
    return Table(caption, ["Type", "Mean (range)", "Positive (significant)", "Negative (significant)"], rows)
