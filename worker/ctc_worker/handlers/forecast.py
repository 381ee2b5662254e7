"""Type the members of forecast runs."""

from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.workflows.predicting import forecast
from ctc_store.payloads.kinds import ForecastRequest
from ctc_store.records.desk.forecasts import Issue
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs, reforecast, remembering
from ctc_worker.orders import Order


def run(request: ForecastRequest, order: Order, settings: Settings) -> dict[str, Result]:
    id, reading = order.classification, request.part(DatasetSpec)
    allowance = inputs.allowance(order, settings)
    classification = inputs.classification(id, order)
    with (
        inputs.sources(request, order, settings) as sources,
        inputs.sources(request.model_climatology, order, settings) as past,
    ):
        runs = forecast(
            classification,
            sources,
            reading,
            request,
            past,
            allowance,
            remembering.with_record(classification, order),
            kept=reforecast.kept(order),
        )
    issue = Issue(classification=id, system=request.system, runs=runs, replace=request.replace)
    return {order.main.id: Result(fields=order.main.result, issue=issue)}
