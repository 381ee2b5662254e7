"""A classification's remembered maps: from the store to the engine, and back with what they change."""

import tempfile
from pathlib import Path

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction import history
from ctc_engine.prediction.assignment import Assignment, listed, type_days
from ctc_engine.preprocessing.coverage import around
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Reach
from ctc_engine.workflows import predicting
from ctc_store.records.days.maps import Map, Maps
from ctc_store.records.days.publishing import Offer
from ctc_store.records.resources import datasets_of
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def recalling(classification: Classification, order: Order) -> history.Recall:
    def recall(first: int, last: int) -> history.Maps:
        return _fields(
            classification, order.recall(order.classification, dates.iso(first), dates.iso(last)).maps
        )

    return recall


def with_record(classification: Classification, order: Order) -> history.Recall:
    """Also the training record's days, from which a run of those years continues."""
    published, recent = recalling(classification, order), classification.model.recent
    datasets = [id for id in datasets_of(order.inputs[order.classification].spec) if id in order.inputs]

    def recall(first: int, last: int) -> history.Maps:
        if not (datasets and len(recent[0].dates) and first < recent[0].dates[0]):
            return published(first, last)
        record = predicting.recalling(classification, inputs.field(datasets, order))
        return history.overlaid(record(first, min(last, recent[0].dates[0])), published(first, last))

    return recall


def offered(classification: Classification, assigned: Assignment, order: Order) -> Offer:
    """An assignment's maps. A day may lack its neighbours, but not a usable map of its own."""
    trained, fields = classification.catalogue, assigned.maps
    days = np.setdiff1d(
        fields[0].dates, [day for day, why in assigned.untyped.items() if why != "incomplete_sequence"]
    )
    for normals, field in zip(classification.model.preparation.variables, fields, strict=True):
        days = normals.usable(field, days)
    if not any(classification.model.spec.reach):  # A training day's map then serves no other day.
        days = np.setdiff1d(days, trained.dates)
    typed, provisional = (
        set(assigned.catalogue.dates.tolist()),
        {day for one in fields for day in one.provisional},
    )
    headers = [
        Map(
            date=dates.iso(day),
            status="provisional" if day in provisional else "final",
            posted_at=order.main.posted_at,
            typed=day in typed,
            published=day in typed or day in assigned.untyped,
            samples=[(one.samples or {}).get(day) for one in fields],
        )
        for day in days.tolist()
    ]
    with tempfile.NamedTemporaryFile(suffix=".maps", delete=False) as file:
        for day in days:
            file.writelines(one.values[one.dates.searchsorted(day)].astype("<f4").data for one in fields)
    maps = Maps(days=headers, file=Path(file.name))
    if not (len(days) and any(classification.model.spec.reach)):
        return Offer(maps=maps)
    return _retyped(
        classification,
        order.classification,
        maps,
        np.union1d(days, list(assigned.untyped) + list(typed)),
        order,
    )


def taken_over(
    classification: Classification, id: str, source: str, period: Period, order: Order
) -> Offer | None:
    """The maps that a classification holds, for itself or for another on the same grid."""
    maps = order.recall(source, period.start or "0000-01-01", period.end or "9999-12-31").maps
    days = [one.date for one in maps.days] + [end for end in (period.start, period.end) if end]
    return (
        _retyped(classification, id, maps, np.unique(list(map(dates.parse, days))), order) if days else None
    )


def share_maps(first: Classification, second: Classification) -> bool:
    ours, theirs = first.model.preparation.variables, second.model.preparation.variables
    return (
        dates.same_calendar(first.catalogue.calendar, second.catalogue.calendar)
        and len(ours) == len(theirs)
        and all(
            one.quantity == other.quantity
            and one.coarsen == other.coarsen
            and one.source.matches(other.source)
            for one, other in zip(ours, theirs, strict=True)
        )
    )


@reproducible
def _retyped(
    classification: Classification, id: str, offers: Maps, changed: np.ndarray, order: Order
) -> Offer:
    model, calendar = classification.model, classification.catalogue.calendar
    reached = _reached(classification, changed)
    recalled = order.recall(id, *map(dates.iso, around(reached, calendar, model.spec.reach)[[0, -1]]))
    taken = recalled.held.taken(offers.days)
    new = history.only(_fields(classification, offers), np.array(list(map(dates.parse, taken)), int))
    published = [dates.parse(date) for date, one in (recalled.held.maps | taken).items() if one.published]
    asked = np.setdiff1d(np.intersect1d(reached, published), classification.catalogue.dates).astype(np.int32)
    known = history.overlaid(model.recent, _fields(classification, recalled.maps), new)
    days = listed(*type_days(model, classification.catalogue, known, asked)) if len(asked) else []
    return Offer(maps=offers, seen=recalled.held, retyped=days)


def _reached(classification: Classification, days: np.ndarray) -> np.ndarray:
    """The days that these bear on."""
    back, ahead = classification.model.spec.reach
    return around(days, classification.catalogue.calendar, Reach(back=ahead, ahead=back))


def _fields(classification: Classification, maps: Maps) -> history.Maps:
    if not maps.days:
        return ()
    days, variables = [dates.parse(one.date) for one in maps.days], classification.model.preparation.variables
    values = np.memmap(maps.file, "<f4", "r").reshape(len(days), -1)
    parts = np.split(values, np.cumsum([one.grid.size for one in variables])[:-1], axis=1)
    return tuple(
        Field(
            np.ascontiguousarray(part),
            np.array(days, np.int32),
            classification.catalogue.calendar,
            normals.grid,
            normals.quantity,
            normals.variable,
            frozenset(day for day, one in zip(days, maps.days, strict=True) if one.status == "provisional"),
            samples={
                day: count for day, one in zip(days, maps.days, strict=True) if (count := one.samples[number])
            },
        )
        for number, (normals, part) in enumerate(zip(variables, parts, strict=True))
    )
