"""From one climate model's files or datasets to its results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections import alone
from ctc_engine.climate.projections.alone import Projected
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.prediction.conform import read_for
from ctc_engine.preprocessing.preparation import Preparation
from ctc_engine.readers import Source
from ctc_engine.readers.quantities import extreme
from ctc_engine.readers.refusals import require_unread
from ctc_engine.readers.regrid.windows import regrid
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import ProjectionSpec
from ctc_engine.workflows.allowance import LOCAL, Allowance


def project(
    classification: Classification,
    label: str,
    data: Sequence[Field] | Sequence[Source],
    reading: DatasetSpec,
    spec: ProjectionSpec,
    trained_on: Field | None,
    allowance: Allowance = LOCAL,
) -> Projected:
    """The data are the model's runs, such as its historical one and a scenario."""
    preparation = classification.model.preparation
    fields, files = (
        [one for one in data if isinstance(one, Field)],
        [one for one in data if isinstance(one, Source)],
    )
    with progress.stage("reading", 0, 0.6):
        if not fields:
            field = read_for(preparation, files, reading, allowance.limits, allowance.scratch)
        else:
            require_unread(reading.model_dump(exclude_none=True))
            field = _joined(preparation, fields)
    with progress.stage("assigning", 0.6, 1):
        return alone.project(classification, label, field, spec, trained_on)


def _joined(preparation: Preparation, fields: Sequence[Field]) -> Field:
    """Runs of one variable follow each other in time. The variables keep the order in which they come."""
    runs = defaultdict(list)
    for one in (variable for field in fields for variable in field.variables):
        runs[one.quantity, extreme(one.variable)].append(replace(one, others=()))
    if len(runs) != len(preparation.variables):
        wanted = ", ".join(str(normals.quantity) for normals in preparation.variables)
        given = ", ".join(str(quantity) for quantity, _ in runs)
        raise InputError("wrong_quantity", f"The classification needs {wanted}, and the data are {given}.")
    each = zip(preparation.variables, runs.values(), strict=True)
    return reduce(Field.joined, (_in_turn([regrid(run, one.source) for run in own]) for one, own in each))


def _in_turn(runs: list[Field]) -> Field:
    if len(runs) == 1:
        return runs[0]
    runs.sort(key=lambda run: run.dates[0])
    for early, late in pairwise(runs):
        if not dates.same_calendar(early.calendar, late.calendar):
            raise InputError(
                "mixed_calendars",
                f"Its runs are in the {early.calendar} and the {late.calendar} calendar, so they are not of "
                "one model. Give each model a label of its own.",
            )
        if late.dates[0] <= early.dates[-1]:
            raise InputError(
                "overlapping_runs",
                f"Its runs overlap: {dates.span(early.dates)}, and {dates.span(late.dates)}. "
                "Give each member and each scenario a label of its own.",
            )
    return replace(
        runs[0],
        values=np.concatenate([run.values for run in runs]),
        dates=np.concatenate([run.dates for run in runs]),
        notes=tuple(note for run in runs for note in run.notes),
        span=None,
        samples={date: count for run in runs for date, count in (run.samples or {}).items()},
    )
