"""Average another dataset by a classification's types."""

from ctc_engine.datasets import open_field
from ctc_store.files.volume import COMPOSITES
from ctc_store.payloads.kinds import CompositeRequest
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(request: CompositeRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    field = open_field(order.inputs[request.dataset].path)
    inputs.charge(inputs.budget(order, settings), field)
    maps = inputs.classification(order.classification, order).composites(field)
    maps.to_netcdf(target.path / COMPOSITES)
    return {target.id: Result(fields=target.result | {"days": maps["days"].values.tolist()})}
