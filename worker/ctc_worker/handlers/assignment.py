"""Type new days by a classification's frozen rule."""

from contextlib import nullcontext

from ctc_engine.data.field import Field
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.workflows.predicting import assign
from ctc_store.payloads.kinds import AssignmentRequest
from ctc_store.records import day_files
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(request: AssignmentRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target, id = order.main, order.classification
    stored = request.dataset and nullcontext(inputs.field(request.datasets, order))
    with stored or inputs.sources(request, order, settings) as data:
        reading, allowance = request.part(DatasetSpec), inputs.allowance(order, settings)
        if isinstance(data, Field):
            inputs.charge(allowance.limits, data, request.period)
        assigned = assign(inputs.classification(id, order), data, reading, request, allowance)
    result = Result(
        fields=target.result | {"summary": assigned.summary},
        days=day_files.write([assigned.days()]),
        publish_to=id if request.publish else None,
    )
    return {target.id: result}
