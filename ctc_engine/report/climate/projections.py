"""The report on climate models."""

from functools import partial
from typing import Any

import xarray as xr

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.plots.climate.projections import projection_figure
from ctc_engine.report import _page, _picture
from ctc_engine.report.climate.cells import marked, probability, with_interval
from ctc_engine.report.tables import Table, _number, _percent
from ctc_engine.specs.projection import Projection
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.projections import FIGURES

_MOST_MAPPED = 3


def projection_report(
    found: Projection,
    classification: Classification,
    maps: xr.Dataset,
    *,
    title: str,
    settings: dict[str, Any],
) -> str:
    """Of many models, maps are drawn of the two with the most and the least overlap."""
    ranked = [one.label for one in sorted(found.models, key=lambda one: -one.overlap)]
    months = set(dates.months(classification.catalogue.dates).tolist())

    def figure(name: str, label: str | None = None) -> dict[str, Any] | None:
        return _picture(projection_figure, FIGURES, name, found, classification, maps, label)

    return _page(
        "projection.html",
        title,
        settings,
        classification=classification,
        found=found,
        figure=figure,
        mapped=ranked if len(ranked) <= _MOST_MAPPED else [ranked[0], ranked[-1]],
        same_months=all(set(one.months) == months for one in found.models),
        days=_days(found),
        models=_models(found),
        bias=_bias(found),
        spells=_spells(found),
        change=_change(found),
        agreement=partial(_agreement, found),
    )


def _days(found: Projection) -> Table:
    rows = [
        [
            one.label,
            one.calendar.replace("_", " "),
            wording.months(one.months),
            f"{start} to {end}",
            days,
            years,
            _percent(outliers),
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
            *map(_percent, (one.overlap, one.overlap_if_perfect, one.transition_overlap)),
            *(_number(value, ".2f") for value in (one.pattern_correlation, one.rmse, one.mean_error)),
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
            row.name,
            *map(_percent, (row.training_frequency, row.frequency)),
            marked(with_interval(row.bias, row.bias_low, row.bias_high, 100), row.significant),
            probability(row.p),
        ]
        for row in found.table
    ]
    caption = "Bias in frequency, in percentage points. * marks those that are significant."
    return Table(caption, ["Model", "Type", "Training (%)", "Model (%)", "Bias (95% interval)", "p"], rows, 2)


def _spells(found: Projection) -> Table:
    rows = [
        [
            row.label,
            row.name,
            *(_number(days, ".2f") for days in (row.training_mean_spell, row.mean_spell)),
            marked(
                with_interval(row.spell_bias, row.spell_bias_low, row.spell_bias_high), row.spell_significant
            ),
            probability(row.spell_p),
        ]
        for row in found.table
        if row.spell_bias is not None
    ]
    caption = "Bias in mean spell, in days. * marks those that are significant."
    return Table(caption, ["Model", "Type", "Training", "Model", "Bias (95% interval)", "p"], rows, 2)


def _change(found: Projection) -> Table:
    rows = [
        [
            row.label,
            row.name,
            *map(_percent, (row.first_frequency, row.second_frequency)),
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
    head = ["Model", "Type", "First (%)", "Second (%)", "Change (95% interval)", "p", "Mean spell (days)"]
    return Table(caption, head, rows, 2)


def _agreement(found: Projection, of: str) -> Table:
    rows = [
        [
            row.name,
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
