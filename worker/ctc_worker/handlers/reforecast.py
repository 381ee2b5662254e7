"""Keep a forecast system's past runs."""

from ctc_engine import progress
from ctc_engine.prediction import reforecasts
from ctc_engine.prediction.forecast import read_runs_for
from ctc_engine.readers import Run
from ctc_engine.specs.dataset import DatasetSpec
from ctc_store.payloads.reforecasts import CarriedReforecasts, ReforecastRequest
from ctc_store.records.desk.reforecasts import KIND
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(
    request: ReforecastRequest | CarriedReforecasts, order: Order, settings: Settings
) -> dict[str, Result]:
    preparation = inputs.classification(order.classification, order).model.preparation
    with progress.stage("reading", 0, 0.9):
        if isinstance(request, CarriedReforecasts):
            runs = kept(order)
        else:
            with inputs.sources(request, order, settings) as sources:
                reading, limits = request.part(DatasetSpec), inputs.budget(order, settings)
                runs = read_runs_for(preparation, sources, reading, limits)
    summary = reforecasts.keep(preparation, runs, order.main.path)
    return {order.main.id: Result(fields=order.main.result | {"summary": summary.model_dump()})}


def kept(order: Order) -> list[Run]:
    """The runs of the sets among a job's inputs. Of two with one start, that which was posted later."""
    sets = sorted((one for one in order.inputs.values() if one.kind == KIND), key=lambda one: one.created_at)
    return reforecasts.load([one.path for one in sets])
