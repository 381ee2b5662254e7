"""Typing new days by a classification's frozen rule."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ctc_engine import progress
from ctc_engine.classification import regimes
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model, untypable
from ctc_engine.data import dates, sampling
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction import history
from ctc_engine.prediction.conform import place
from ctc_engine.prediction.history import Maps, Recall
from ctc_engine.prediction.own_climate import on_own_climate
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import LEAST_COVER, around, cover, throughout
from ctc_engine.preprocessing.preparation import Prepared, faults
from ctc_engine.specs.assignment import AssignmentSpec, AssignmentSummary, Occurrence
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Reach
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.day import Flag, Reason
from ctc_engine.text import exports

OUT_OF_SEASON: Flag = "outside_training_months"
THIN: Flag = "thinly_sampled"
NO_CLIMATOLOGY: Reason = "outside_climatology"


@dataclass(frozen=True, eq=False)
class Assignment:
    catalogue: Catalogue
    untyped: dict[int, Reason]
    """The reason for each date that came with data, and still has no type."""
    summary: AssignmentSummary
    maps: Maps = ()
    """The days' own, and those around them that came with them, on the classification's grid."""

    def days(self) -> list[dict[str, Any]]:
        return listed(self.catalogue, self.untyped)


def listed(catalogue: Catalogue, untyped: dict[int, Reason]) -> list[dict[str, Any]]:
    others = [exports.untyped(dates.iso(date), why) for date, why in untyped.items()]
    return sorted(catalogue.days() + others, key=lambda day: day["date"])


def widened(asked: DatasetSpec, classification: Classification, spec: AssignmentSpec) -> DatasetSpec:
    """What to read: the period asked for, the days within its reach, and the reference."""
    if asked.period is None:
        return asked
    start, end = asked.period.start, asked.period.end
    back, ahead = classification.model.spec.reach
    # The calendar is not known yet, so whole months are added.
    start = f"{_month(start, -back // 28)}-01" if start and back else start
    end = f"{_month(end, -(-ahead // 28))}-31" if end and ahead else end
    if reference := spec.own_reference:
        start = start and reference.start and min(start, reference.start)
        end = end and reference.end and max(end, reference.end)
    return asked.model_copy(update={"period": Period(start=start, end=end)})


def _month(date: str, later: int) -> str:
    year, month = divmod(min(max(int(date[:4]) * 12 + int(date[5:7]) - 1 + later, 0), 119_999), 12)
    return f"{year:04}-{month + 1:02}"


@reproducible
def assign(
    classification: Classification,
    field: Field,
    spec: AssignmentSpec | None = None,
    period: Period | None = None,
    recall: Recall = history.nothing,
) -> Assignment:
    """Type a field's days in a period. It must hold the variables that were classified, on any grid.

    Days that it lacks around them are recalled, or taken from the end of the training record.
    """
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
        fields, notes = (
            _as_published(fields, around(asked, field.calendar, model.spec.reach), spec),
            notes + remarks,
        )
    if spec.own_reference:
        model, known = on_own_climate(classification, fields, spec.own_reference), fields
    else:
        remembered = history.remembered(model, recall, asked, field.calendar)
        if (
            remembered and not spec.publish
        ):  # These may be a model's winters, whose gaps no analysis may fill.
            days = remembered[0].dates
            remembered = history.only(remembered, days[(days < field.dates[0]) | (days > field.dates[-1])])
        known = history.overlaid(remembered, fields)
    with progress.stage("assigning", 0.4, 1):
        catalogue, untyped = type_days(model, trained, known, asked)
    waiting = [date for date, reason in untyped.items() if reason == "incomplete_sequence" and spec.publish]
    if len(untyped) == len(asked) and not waiting:
        raise nothing_typed(model, untyped.values())
    if waiting:
        notes.append(
            f"{len(waiting)} of the days lack neighbours, and will be typed when those are published."
        )
    if opened := np.count_nonzero(catalogue.flagged("open_window")):
        notes.append(
            f"{opened} of the days lack part of the filter's window, and are provisional until it is full."
        )
    if thin := np.count_nonzero(catalogue.flagged(THIN)):
        notes.append(
            f"{thin} of the days are made of fewer maps than the training days were, and may have another "
            "type than their mean. Give steps round the clock. "
            "If they are means, say so with `cell_methods` of `time: mean`."
        )
    in_season, k = catalogue.only(~catalogue.flagged(OUT_OF_SEASON)), len(classification.types)
    summary = AssignmentSummary(
        calendar=field.calendar,
        assigned=_occurrence(in_season, k) if len(in_season.dates) else None,
        training=_occurrence(trained, k),
        notes=notes,
    )
    return Assignment(catalogue, untyped, summary, fields)


def _as_published(fields: Maps, near: np.ndarray, spec: AssignmentSpec) -> Maps:
    """The analyses among these days."""
    fields = history.only(fields, np.setdiff1d(near, [date for one in fields for date in one.forecast]))
    if spec.publish == "provisional":
        return tuple(replace(one, provisional=frozenset(one.dates.tolist())) for one in fields)
    return fields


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
    model: Model, trained: Catalogue, fields: Maps, asked: np.ndarray
) -> tuple[Catalogue, dict[int, Reason]]:
    """Those of the asked days of placed fields that can be typed; and why each other one cannot."""
    calendar = fields[0].calendar
    days = np.intersect1d(around(asked, calendar, Reach().widened(model.spec.margin)), fields[0].dates)
    reasons, catalogue = faults(model.preparation, fields, days).astype(object), Catalogue.empty(calendar)
    if (whole := np.flatnonzero(reasons == "")).size:
        prepared = replace(Prepared.of(model.preparation, fields, days[whole]), axes=model.axes)
        reason, refused = untypable(model.spec.method, prepared)
        reasons[whole[refused]] = reason
        if not refused.all():
            catalogue = _typed(model, trained, prepared.on(days[reasons == ""]))
    untyped = (reasons != "") & np.isin(days, asked)
    return catalogue.only(np.isin(catalogue.dates, asked)), dict(
        zip(days[untyped].tolist(), reasons[untyped], strict=True)
    )


def _typed(model: Model, trained: Catalogue, prepared: Prepared) -> Catalogue:
    catalogue, pairs = (
        model.assign(prepared),
        list(zip(model.preparation.variables, prepared.fields, strict=True)),
    )
    whole = [f.dates[cover(f.values, np.arange(len(f.dates)), one.weights) >= 1] for one, f in pairs]
    flags: dict[Flag, np.ndarray] = {
        OUT_OF_SEASON: ~np.isin(dates.months(catalogue.dates), dates.months(trained.dates)),
        "partial_area": ~throughout(whole, *prepared.days, Reach(back=model.preparation.sequence - 1)),
        THIN: np.any([sampling.is_thinner(f, catalogue.dates, one.samples) for one, f in pairs], axis=0),
        **catalogue.flags,
    }
    provisional = prepared.unsettled | prepared.open_windows
    if model.index and (rule := model.spec.life_cycles):
        known = model.index.of(prepared), dates.ordinals(*prepared.days), rule
        flags["open_life_cycle"] = regimes.undecided(*known)
        provisional = provisional | regimes.undecided(*known, provisional)
    return replace(catalogue, flags=flags, provisional=provisional)


def nothing_typed(model: Model, reasons: Iterable[Reason]) -> InputError:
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
    if "incomplete_sequence" in reasons:
        needs = (
            f"those before it, on {preparation.sequence} days in a row"
            if preparation.sequence > 1
            else "those around it"
        )
        return InputError(
            "too_little_area",
            f"No day can be typed. A day is typed together with {needs}. Give those days too: among the "
            "data, as `earlier`, or on a server by publishing them.",
        )
    return InputError(
        "too_little_area",
        f"No day can be typed. A day needs data on {LEAST_COVER:.0%} of the classification's area "
        f"({preparation.main.source.extent}), for every variable. Give data that covers it.",
    )


def _occurrence(catalogue: Catalogue, k: int) -> Occurrence:
    return Occurrence(
        days=len(catalogue.dates),
        frequency=np.bincount(catalogue.types - 1, minlength=k) / len(catalogue.dates),
        outliers=catalogue.outlier.mean(),
        persistence=persistence(catalogue, k),
    )
