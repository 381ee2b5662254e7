"""Average another dataset by a classification's types."""

from ctc_store.results import COMPOSITES, Result
from ctc_store.settings import Settings
from worker.handlers import inputs
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    maps = inputs.classification(target.result["classification"], order).composites(
        inputs.field(target.spec, order)
    )
    maps.to_netcdf(target.path / COMPOSITES)
    return {target.id: Result(fields=target.result | {"days": maps["days"].values.tolist()})}
