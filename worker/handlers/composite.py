"""Average another dataset by a classification's types."""

from ctc_engine.datasets import open_field
from ctc_store.results import Result
from ctc_store.settings import Settings
from ctc_store.volume import COMPOSITES
from worker.handlers import inputs
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    field = open_field(order.inputs[target.spec["dataset"]].path)
    maps = inputs.classification(target.result["classification"], order).composites(field)
    maps.to_netcdf(target.path / COMPOSITES)
    return {target.id: Result(fields=target.result | {"days": maps["days"].values.tolist()})}
