"""Typing new days by a classification's frozen rule."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model
from ctc_engine.data import dates, sampling
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.methods.table import entry_of
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction.conform import place
from ctc_engine.preprocessing import annual_cycle, learning
from ctc_engine.preprocessing.preparation import LEAST_COVER, Normals, Prepared, cover, has_sequence
from ctc_engine.preprocessing.selection import select_days
from ctc_engine.preprocessing.steps import Days
from ctc_engine.specs.assignment import AssignmentSpec, AssignmentSummary, Occurrence
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Selection
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.text import exports

OUT_OF_SEASON = "outside_training_months"
_TWO_SEASONS = 180
THIN = "thinly_sampled"
NO_CLIMATOLOGY = "outside_climatology"


@dataclass(frozen=True, eq=False)
class Assignment:
    catalogue: Catalogue
    untyped: dict[int, str]
    """The reason for each date that came with data, and still has no type."""
    summary: AssignmentSummary

    def days(self) -> list[dict[str, Any]]:
        untyped = [exports.untyped(dates.iso(date), why) for date, why in self.untyped.items()]
        return sorted(self.catalogue.days() + untyped, key=lambda day: day["date"])


def widened(asked: DatasetSpec, classification: Classification, spec: AssignmentSpec) -> DatasetSpec:
    """What to read: the period asked for, the days that begin its sequences, and the reference."""
    if asked.period is None:
        return asked
    start, end = asked.period.start, asked.period.end
    if start and classification.model.preparation.sequence > 1:
        # No sequence is as long as a month, and every calendar has a month's first day.
        year, month = divmod(max(int(start[:4]) * 12 + int(start[5:7]) - 2, 0), 12)
        start = f"{year:04}-{month + 1:02}-01"
    if reference := spec.own_reference:
        start = start and reference.start and min(start, reference.start)
        end = end and reference.end and max(end, reference.end)
    return asked.model_copy(update={"period": Period(start=start, end=end)})


@reproducible
def assign(
    classification: Classification,
    field: Field,
    spec: AssignmentSpec | None = None,
    period: Period | None = None,
) -> Assignment:
    """Type a field's days in a period. It must hold the variables that were classified, on any grid."""
    spec, model, trained = spec or AssignmentSpec(), classification.model, classification.catalogue
    if spec.publish and not dates.same_calendar(field.calendar, trained.calendar):
        raise InputError(
            "wrong_calendar",
            f"Days of the {field.calendar} calendar cannot extend a catalogue in the {trained.calendar} one. "
            "Leave out `publish`.",
        )
    if not dates.within(field.dates, period).any():
        raise InputError("empty_selection", f"`period` holds none of the days, {dates.span(field.dates)}.")
    with progress.stage("placing", 0, 0.4):
        fields, notes = place(model.preparation, field)
    asked = field.dates[dates.within(field.dates, period)]
    if spec.publish:
        asked, remarks = _analyses(asked, field)
        notes += remarks
    if spec.own_reference:
        model = _on_own_climate(classification, fields, spec.own_reference)
    with progress.stage("assigning", 0.4, 1):
        catalogue, untyped = type_days(model, trained, fields)
    untyped = {date: untyped[date] for date in asked.tolist() if date in untyped}
    if catalogue is None or len(untyped) == len(asked):
        raise nothing_typed(model, untyped.values())
    catalogue = catalogue.only(np.isin(catalogue.dates, asked))
    if thin := np.count_nonzero(catalogue.flags[THIN]):
        notes.append(
            f"{thin} of the days are made of fewer maps than the training days were, and may have another "
            "type than their mean. Give steps round the clock. "
            "If they are means, say so with `cell_methods` of `time: mean`."
        )
    if spec.publish == "provisional":
        catalogue = replace(catalogue, provisional=np.ones(len(catalogue.dates), bool))
    in_season, k = catalogue.only(~catalogue.flags[OUT_OF_SEASON]), len(classification.types)
    summary = AssignmentSummary(
        calendar=field.calendar,
        assigned=_occurrence(in_season, k) if len(in_season.dates) else None,
        training=_occurrence(trained, k),
        notes=notes,
    )
    return Assignment(catalogue, untyped, summary)


def _analyses(days: np.ndarray, field: Field) -> tuple[np.ndarray, list[str]]:
    """Those of the days that may be published, as an analysis hides every forecast of its day; and a note."""
    ahead = np.isin(days, [date for one in field.variables for date in one.forecast])
    if not ahead.any():
        return days, []
    cause = f"The days from {dates.span(days[ahead])} lie beyond the first day of their forecast run"
    if ahead.all():
        raise InputError("not_an_analysis", f"{cause}, so they are no analyses. Give them as a forecast.")
    return days[~ahead], [f"{cause}, and were not published. Give them as a forecast."]


def type_days(
    model: Model, trained: Catalogue, fields: tuple[Field, ...]
) -> tuple[Catalogue | None, dict[int, str]]:
    """The days of placed fields that can be typed, if any; and why each other one cannot."""
    variables, main, length = model.preparation.variables, fields[0], model.preparation.sequence
    covers = [
        cover(f.values, np.arange(len(f.dates)), one.weights)
        for one, f in zip(variables, fields, strict=True)
    ]

    def covered(least: float, length: int) -> np.ndarray:
        available = [field.dates[shares >= least] for field, shares in zip(fields, covers, strict=True)]
        return has_sequence(available, main.dates, main.calendar, length)

    known = [one.climatology.holds_on(Days(main.dates, main.calendar)) for one in variables]
    faults = {
        "missing_variable": ~covered(-1, 1),
        "too_little_area": ~covered(LEAST_COVER, 1),
        NO_CLIMATOLOGY: ~np.all(known, axis=0),
        "incomplete_sequence": ~covered(LEAST_COVER, length),
    }
    reasons = np.select(list(faults.values()), list(faults), "")
    typed = reasons == ""
    untyped = dict(zip(main.dates[~typed].tolist(), reasons[~typed].tolist(), strict=True))
    if not typed.any():
        return None, untyped
    prepared = replace(Prepared.of(model.preparation, fields, main.dates[typed]), axes=model.axes)
    reason, refused = entry_of(model.spec.method).untypable(model.spec.method, prepared)
    untyped |= dict.fromkeys(prepared.dates[refused].tolist(), reason)
    if refused.all():
        return None, untyped
    typed[typed] = ~refused
    catalogue = model.assign(prepared.on(main.dates[typed]))
    flags = {
        OUT_OF_SEASON: ~np.isin(dates.months(catalogue.dates), dates.months(trained.dates)),
        "partial_area": ~covered(1, length)[typed],
        THIN: np.any(
            [
                sampling.is_thinner(f, catalogue.dates, one.samples)
                for one, f in zip(variables, fields, strict=True)
            ],
            axis=0,
        ),
    }
    return replace(catalogue, flags=flags), untyped


def nothing_typed(model: Model, reasons: Iterable[str]) -> InputError:
    preparation, method = model.preparation, model.spec.method.name
    if "flat_map" in reasons:
        return InputError(
            "flat_map",
            f"No day can be typed. {method} goes by a map's pattern, and one with the same value everywhere "
            "has none. Check the data.",
        )
    if NO_CLIMATOLOGY in reasons:
        return InputError(
            NO_CLIMATOLOGY,
            f"No day can be typed. They lie over {annual_cycle.SAME_SEASON} days of the year from every day "
            "that the annual cycle was fitted to. Fit a classification to data that holds this time of year.",
        )
    needs = f", on {preparation.sequence} days in a row" * (preparation.sequence > 1)
    return InputError(
        "too_little_area",
        f"No day can be typed. A day needs data on {LEAST_COVER:.0%} of the classification's area "
        f"({preparation.main.source.extent}), for every variable{needs}. Give data that covers it.",
    )


def _on_own_climate(classification: Classification, fields: tuple[Field, ...], period: Period) -> Model:
    """The model, with the climatology of these fields in place of its own."""
    model = classification.model
    months = Selection(months=np.unique(dates.months(classification.catalogue.dates)).tolist())
    preprocessing = model.spec.preprocessing.model_copy(update={"sequence": 1})

    def own(normals: Normals, field: Field) -> Normals:
        raw = normals.anomaly == "none"
        days = select_days(
            field, Selection() if normals.anomaly == "seasonal" else months, period, "own_reference"
        )
        # A point that is missing on one reference day would have no climatology, so such days are left out.
        rows = np.searchsorted(field.dates, days)
        covers = cover(field.values, rows, normals.weights)
        whole = days[covers >= max(covers.max(), LEAST_COVER)]
        if len(whole) < 0.8 * len(days):
            raise InputError(
                "short_reference",
                "Too many days of `own_reference` have gaps. Choose a more complete period.",
            )
        days, in_season = whole, field.dates[np.isin(dates.months(field.dates), months.months or [])]
        learning.require_every_month(days, in_season, "own_reference")
        _require_climate(days, in_season, normals)
        learnt = learning.normals(
            field, normals.source, days, days, "mean" if raw else normals.anomaly, preprocessing
        )
        # With no anomaly, the centre is the training mean; the new mean must land on it.
        maps = learnt.climatology.maps - (normals.centring.centre if raw else 0)
        maps = np.where(learnt.weights > 0, maps, normals.climatology.maps)
        return replace(normals, climatology=replace(learnt.climatology, maps=maps))

    variables = tuple(map(own, model.preparation.variables, fields))
    return replace(model, preparation=replace(model.preparation, variables=variables))


def _require_climate(reference: np.ndarray, days: np.ndarray, normals: Normals) -> None:
    """A mean needs two seasons' days, and an annual cycle each month twice."""
    years = np.bincount(np.unique(reference // 100) % 100, minlength=13)[dates.months(days)]
    if len(reference) < _TWO_SEASONS or (normals.anomaly == "seasonal" and years.min() < 2):
        raise InputError(
            "short_reference",
            "`own_reference` is so short that its weather would be taken for the model's climate. "
            "Give at least two years, and better twenty.",
        )


def _occurrence(catalogue: Catalogue, k: int) -> Occurrence:
    return Occurrence(
        days=len(catalogue.dates),
        frequency=np.bincount(catalogue.types - 1, minlength=k) / len(catalogue.dates),
        outliers=catalogue.outlier.mean(),
        persistence=persistence(catalogue, k),
    )
