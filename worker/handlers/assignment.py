"""Type new days by a classification's frozen rule."""

import tempfile
from dataclasses import replace
from pathlib import Path

from ctc_engine import dates, progress
from ctc_engine.assignment import assign, widened
from ctc_engine.field import Field
from ctc_engine.placing import read_for
from ctc_engine.specs.assignment import AssignmentSpec
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import DatasetSpec
from ctc_store import day_files
from ctc_store.results import Result
from ctc_store.settings import Settings
from worker.handlers import inputs
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target, id = order.main, order.main.result["classification"]
    classification = inputs.classification(id, order)
    asked = DatasetSpec.model_validate(target.spec, extra="ignore")
    spec = AssignmentSpec.model_validate(target.spec, extra="ignore")
    reading = widened(asked, classification, spec)
    with progress.stage("reading", 0, 0.6):
        if target.spec["dataset"]:
            field = _within(inputs.field(target.spec, order), reading.period)
        else:
            with inputs.sources(target.spec, order, settings) as sources:
                folder = Path(tempfile.mkdtemp())
                field = read_for(classification.model.preparation, sources, reading, settings.limits, folder)
    with progress.stage("assigning", 0.6, 1):
        assigned = assign(classification, field, spec, asked.period)
    result = Result(
        fields=target.result | {"summary": assigned.summary},
        days=day_files.write([assigned.days()]),
        publish_to=id if spec.publish else None,
    )
    return {target.id: result}


def _within(field: Field, period: Period | None) -> Field:
    """So that only these days are regridded. If there are none, `assign` says so."""
    (rows,) = dates.within(field.dates, period).nonzero()
    if not len(rows):
        return field
    days = slice(rows[0], rows[-1] + 1)
    return replace(field, values=field.values[days], dates=field.dates[days])
