"""Fit several methods to the same days, and evaluate them together."""

from ctc_engine.workflows.study import run_study
from ctc_store.payloads.kinds import StudyRequest
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import classification, evaluation, inputs
from ctc_worker.orders import Order


def run(request: StudyRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target, parts = order.main, {part.id: part for part in order.parts}
    origin = classification.provenance(request, order)
    field, surfaces = inputs.field(request.datasets, order), evaluation.surfaces(request, order)
    study = run_study(
        field, request, surfaces, target.result["classifications"], inputs.allowance(order, settings)
    )
    results = {id: classification.keep(one, parts[id], origin) for id, one in study.classifications.items()}
    evaluated = parts[target.result["evaluation"]]
    fields = {
        "conclusions": study.evaluation.conclusions,
        "rankings": study.evaluation.rankings,
        "chance": study.evaluation.chance,
        "provenance": origin,
    }
    return results | {
        evaluated.id: evaluation.keep(study.evaluation, evaluated, order),
        target.id: Result(fields=target.result | fields),
    }
