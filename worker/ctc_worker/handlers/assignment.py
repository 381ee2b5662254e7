"""Type new days by a classification's frozen rule."""

from contextlib import nullcontext

from ctc_engine.classification.classification import Classification
from ctc_engine.data.field import Field
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.workflows.predicting import assign
from ctc_store.payloads.kinds import AssignmentRequest
from ctc_store.payloads.retyping import Retyping
from ctc_store.records.days import day_files
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs, remembering
from ctc_worker.orders import Order


def run(request: AssignmentRequest | Retyping, order: Order, settings: Settings) -> dict[str, Result]:
    target, id = order.main, order.classification
    classification = inputs.classification(id, order)
    if isinstance(request, Retyping):
        return {target.id: _retyped(classification, request, order)}
    stored = request.dataset and nullcontext(inputs.field(request.datasets, order))
    with stored or inputs.sources(request, order, settings) as data:
        reading, allowance = request.part(DatasetSpec), inputs.allowance(order, settings)
        if isinstance(data, Field):
            inputs.charge(allowance.limits, data, request.period)
        assigned = assign(
            classification, data, reading, request, allowance, remembering.recalling(classification, order)
        )
    result = Result(
        fields=target.result | {"summary": assigned.summary},
        days=day_files.write([assigned.days()]),
        publish_to=id if request.publish else None,
        offer=remembering.offered(classification, assigned, order) if request.publish else None,
    )
    return {target.id: result}


def _retyped(classification: Classification, request: Retyping, order: Order) -> Result:
    id, source = order.classification, request.maps_of
    result = Result(fields=order.main.result, frees=[source] * (source != id))
    if remembering.share_maps(classification, inputs.classification(source, order)):
        result.offer = remembering.taken_over(classification, id, source, request.period, order)
    if result.offer:
        result.publish_to, result.days = id, day_files.write([result.offer.retyped])
    return result
