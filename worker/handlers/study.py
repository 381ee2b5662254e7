"""Fit several methods to the same days, and evaluate them together."""

from ctc_engine import memory
from ctc_engine.specs.study import StudySpec
from ctc_engine.study import run_study
from ctc_store.results import Result
from ctc_store.settings import Settings
from worker.handlers import classification, evaluation, inputs
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target, parts = order.main, {part.id: part for part in order.parts}
    origin = classification.provenance(order)
    # Not `extra="ignore"`, which would also drop each method's own parameters.
    spec = StudySpec.model_validate({name: target.spec[name] for name in StudySpec.model_fields})
    field = inputs.field(target.spec, order)
    memory.check(field, [member.spec for member in spec.members()], settings.job_memory_bytes, evaluated=True)
    study = run_study(field, spec, evaluation.surfaces(order), keys=target.result["classifications"])
    results = {id: classification.keep(one, parts[id], origin) for id, one in study.classifications.items()}
    evaluated = parts[target.result["evaluation"]]
    fields = {"rankings": study.evaluation.rankings, "provenance": origin}
    return results | {
        evaluated.id: evaluation.keep(study.evaluation, evaluated, order),
        target.id: Result(fields=target.result | fields),
    }
