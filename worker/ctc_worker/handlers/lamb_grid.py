"""Find the Lamb types at every point of a dataset."""

from ctc_engine.datasets import open_field
from ctc_engine.specs.lamb_grid import LambGridSpec
from ctc_engine.workflows.lamb_grid import lamb_grid
from ctc_store.files.volume import LAMB_GRID
from ctc_store.payloads.kinds import LambGridRequest
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(request: LambGridRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target, dataset = order.main, order.inputs[request.dataset]
    field, allowance = open_field(dataset.path), inputs.allowance(order, settings)
    summary = lamb_grid(field, request.part(LambGridSpec), target.path / LAMB_GRID, allowance)
    return {target.id: Result(fields={"summary": summary, "provenance": inputs.provenance(order)})}
