"""From new files to their types: as analysed days, or as forecast runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.prediction import assignment, history
from ctc_engine.prediction.assignment import Assignment
from ctc_engine.prediction.conform import place, read_for
from ctc_engine.prediction.forecast import forecast as type_runs
from ctc_engine.prediction.forecast import read_runs_for
from ctc_engine.prediction.history import Maps, Recall
from ctc_engine.readers import Run, Source
from ctc_engine.readers.refusals import blaming, require_unread
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.forecast import ForecastRun, ForecastSpec
from ctc_engine.workflows.allowance import LOCAL, Allowance


def assign(
    classification: Classification,
    data: Field | Sequence[Source],
    reading: DatasetSpec,
    spec: AssignmentSpec,
    allowance: Allowance = LOCAL,
    recall: Recall = history.nothing,
) -> Assignment:
    needed = assignment.widened(reading, classification, spec)
    with progress.stage("reading", 0, 0.6):
        if not isinstance(data, Field):
            data = read_for(
                classification.model.preparation, data, needed, allowance.limits, allowance.scratch
            )
        else:
            require_unread(reading.model_dump(exclude_none=True, exclude={"period"}))
    with progress.stage("assigning", 0.6, 1):
        return assignment.assign(classification, _within(data, needed.period), spec, reading.period, recall)


def forecast(
    classification: Classification,
    sources: Sequence[Source],
    reading: DatasetSpec,
    spec: ForecastSpec,
    reforecasts: Sequence[Source] = (),
    allowance: Allowance = LOCAL,
    recall: Recall = history.nothing,
    kept: Sequence[Run] = (),
) -> list[ForecastRun]:
    """`kept` are past runs that are read already. `reforecasts` take their place."""
    preparation = classification.model.preparation
    with progress.stage("reading", 0, 0.5):
        runs = read_runs_for(preparation, sources, reading, allowance.limits)
    with progress.stage("reading past runs", 0.5, 0.8):
        # The period is that of the forecast, which past runs lie outside.
        any_period = reading.model_copy(update={"period": None})
        past = read_runs_for(preparation, reforecasts, any_period, allowance.limits) if reforecasts else kept
    with progress.stage("assigning", 0.8, 1):
        return type_runs(classification, runs, spec, past, recall)


def recalling(classification: Classification, earlier: Field | Sequence[Source]) -> Recall:
    """Days that the caller holds, where a server would remember them."""
    preparation, calendar = classification.model.preparation, classification.catalogue.calendar
    with blaming("`earlier`"):
        if not isinstance(earlier, Field):
            earlier = read_for(preparation, earlier, DatasetSpec(), LOCAL.limits)
        if not dates.same_calendar(earlier.calendar, calendar):
            raise InputError("wrong_calendar", f"Its calendar is {earlier.calendar}, not {calendar}.")

    def recall(first: int, last: int) -> Maps:
        main, *others = (one.during(first, last) for one in earlier.variables)
        with blaming("`earlier`"):
            return place(preparation, replace(main, others=tuple(others)))[0]

    return recall


def map_of(classification: Classification, data: Field | Sequence[Source], date: int) -> np.ndarray:
    """One day of the main variable, on the classification's grid."""
    preparation, calendar, day = (
        classification.model.preparation,
        classification.catalogue.calendar,
        dates.iso(date),
    )
    if not isinstance(data, Field):
        data = read_for(preparation, data, DatasetSpec(period=Period(start=day, end=day)), LOCAL.limits)
    if not dates.same_calendar(data.calendar, calendar):
        raise InputError("wrong_calendar", f"The data's calendar is {data.calendar}, not {calendar}.")
    if date not in data.dates:
        raise InputError(
            "figure_not_available", f"The data, of {dates.span(data.dates)}, has no map of {day}."
        )
    return recalling(classification, data)(date, date)[0].values[0]


def _within(field: Field, period: Period | None) -> Field:
    """So that only these days are regridded. If there are none, the assignment says so."""
    (rows,) = dates.within(field.dates, period).nonzero()
    if not len(rows):
        return field
    days = slice(rows[0], rows[-1] + 1)
    return replace(field, values=field.values[days], dates=field.dates[days])
