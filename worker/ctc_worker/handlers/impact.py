"""Find what weather a classification's types bring."""

from ctc_engine.climate.impacts.distributions import distributions
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.datasets import open_dataset
from ctc_engine.specs.impact import MAX_LISTED
from ctc_engine.workflows.impacts import impact
from ctc_store.files.volume import DISTRIBUTIONS, IMPACT, IMPACT_TABLES
from ctc_store.payloads.kinds import ImpactRequest
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(request: ImpactRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target, dataset = order.main, order.inputs[request.dataset]
    data = open_dataset(dataset.path)
    inputs.budget(order, settings).charge(0, data.values.nbytes)
    found, sample = impact(inputs.classification(order.classification, order), dataset.id, data, request)
    found.arrays.to_netcdf(target.path / IMPACT)
    if found.summary.series <= MAX_LISTED:
        (target.path / IMPACT_TABLES).write_text(found.listed().model_dump_json(), "utf-8")
        (target.path / DISTRIBUTIONS).write_text(distributions(sample).model_dump_json(), "utf-8")
    fields = {
        "summary": found.summary,
        # Types can be renamed, so what is stored knows them by their numbers.
        "findings": findings(ImpactFigures(found.arrays.drop_vars("name"))),
        "provenance": inputs.provenance(order),
    }
    return {target.id: Result(fields=target.result | fields)}
