"""One climate model: its days typed, and held against the training days and against its own later days."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from ctc_engine import progress
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections import maps, samples
from ctc_engine.climate.projections.estimates import Difference, Estimate, Tally, difference
from ctc_engine.climate.projections.own_climate import OwnClimate
from ctc_engine.climate.projections.samples import Samples
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import plain, ratio, row_shares
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction.assignment import assign
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.projection import (
    ModelSummary,
    OfType,
    Projection,
    ProjectionSpec,
    TypeBias,
    TypeChange,
    TypeTransitions,
)
from ctc_engine.text.display import counted

Row = TypeVar("Row", bound=OfType)
_LONGEST_NOTE = 200
"""The reader lists every summer of a winter file as missing."""


@dataclass(frozen=True, eq=False)
class Projected:
    result: Projection
    composites: xr.Dataset
    """By `label`, `type`, `lat` and `lon`."""


@reproducible
def project(
    classification: Classification,
    label: str,
    field: Field,
    spec: ProjectionSpec,
    trained_on: Field | None = None,
) -> Projected:
    """`field` holds all of the model's days, historical and future. `trained_on` has the training maps."""
    samples.require_periods(field.dates, spec)
    with progress.stage("", 0, 0.7):
        typed = assign(classification, field, AssignmentSpec(own_reference=spec.own_reference))
    days, k = samples.choose(classification, typed.catalogue, spec, trained_on), len(classification.types)
    with progress.stage("comparing", 0.7, 1):
        main = typed.maps[0]
        compared = maps.compare(classification, main, days, trained_on)
        first, training = Tally(days.first, k), Tally(days.training, k)
        bias = _bias(classification, main, days, first, training)
    table = _rows(
        TypeBias,
        label,
        days=first.days.sum(axis=0),
        frequency=first.frequency.value,
        training_frequency=training.frequency.value,
        mean_spell=first.spell.value,
        training_mean_spell=training.spell.value,
        pattern_correlation=compared.correlation,
        rmse=compared.rmse,
        **_columns("bias", bias, difference(first.spell, training.spell)),
    )
    transitions = _rows(
        TypeTransitions, label, shares=row_shares(first.pairs), training_shares=row_shares(training.pairs)
    )
    notes = [*field.notes, *typed.summary.notes, *days.notes, *_on_untyped(typed.untyped)]
    result = Projection(
        notes=[f"{label}: {shorten(note, _LONGEST_NOTE)}" for note in dict.fromkeys(notes)],
        units=classification.model.preparation.main.quantity.units,
        own_reference=spec.own_reference,
        models=[_summary(label, days, first, training, bias, compared)],
        table=table,
        change=[] if days.second is None else _change(label, first, Tally(days.second, k)),
        transitions=transitions if first.pairs.any() else [],
        agreement=[],
    )
    return Projected(result, compared.composites.expand_dims(label=np.array([label], object)))


def _bias(
    classification: Classification, main: Field, days: Samples, first: Tally, training: Tally
) -> Difference:
    preprocessing = classification.model.spec.preprocessing
    # A high pass removes any mean, so which one was taken away before it makes no difference.
    if days.reference is None or preprocessing.high_pass:
        return difference(first.frequency, training.frequency)
    counted, reference = days.first.dates, days.reference.dates
    own = OwnClimate(
        classification, main, days.all.only(np.isin(days.all.dates, np.append(counted, reference)))
    )
    # The model is moved onto the training days' mean, which takes as large a share from their own error.
    left = np.fmin(ratio(own.frequency(counted, counted).variance, first.frequency.variance), 1)
    value, variance, years = training.frequency
    trained = Estimate(value, variance * (1 if preprocessing.reference else left), years)
    return difference(own.frequency(counted, reference), trained)


def _change(label: str, first: Tally, second: Tally) -> list[TypeChange]:
    change, of_spells = difference(second.frequency, first.frequency), difference(second.spell, first.spell)
    frequencies = {"first_frequency": first.frequency.value, "second_frequency": second.frequency.value}
    return _rows(TypeChange, label, **frequencies, **_columns("change", change, of_spells))


def _columns(name: str, of_frequency: Difference, of_spells: Difference) -> dict[str, np.ndarray]:
    names = name, f"{name}_low", f"{name}_high", "p", "significant"
    return {
        prefix + column: values
        for prefix, found in (("", of_frequency), ("spell_", of_spells))
        for column, values in zip(names, found, strict=False)
    }


def _rows(row: type[Row], label: str, **columns: np.ndarray) -> list[Row]:
    return [
        row.model_validate({"label": label, "type": number, **dict(zip(columns, cells, strict=True))})
        for number, cells in enumerate(zip(*map(plain, columns.values()), strict=True), 1)
    ]


def _summary(
    label: str, days: Samples, first: Tally, training: Tally, bias: Difference, compared: maps.Compared
) -> ModelSummary:
    def over_types(figures: np.ndarray) -> float:
        return ratio(np.nansum(figures * first.frequency.value), ~np.isnan(figures) @ first.frequency.value)

    figures = {
        "overlap": np.minimum(first.frequency.value, training.frequency.value).sum(),
        # Half the sum of the errors' mean sizes.
        "overlap_if_perfect": 1 - bias.error.sum() / np.sqrt(2 * np.pi),
        "transition_overlap": np.minimum(*(ratio(t.pairs, t.pairs.sum()) for t in (first, training))).sum(),
        "pattern_correlation": over_types(compared.correlation),
        "rmse": np.sqrt(over_types(compared.rmse**2)),
        "mean_error": compared.mean_error,
    }
    second = {} if days.second is None else _span(days.second)
    return ModelSummary(
        label=label,
        calendar=days.first.calendar,
        months=days.months,
        **_span(days.first),
        **{name: plain(figure) for name, figure in figures.items()},
        **{f"second_{name}": value for name, value in second.items()},
    )


def _span(days: Catalogue) -> dict[str, Any]:
    return {
        "start": dates.iso(days.dates[0]),
        "end": dates.iso(days.dates[-1]),
        "days": len(days.dates),
        "years": round(float(resampling.effective(resampling.Years.of(days.dates).sizes))),
        "outliers": days.outlier.mean(),
    }


def _on_untyped(untyped: Mapping[int, str]) -> Iterator[str]:
    for reason, count in zip(*np.unique(list(untyped.values()), return_counts=True), strict=True):
        yield f"Left out {counted(count, 'day')} without a type (`{reason}`)."
