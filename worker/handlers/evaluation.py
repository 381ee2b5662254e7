"""Evaluate and compare classifications."""

from collections import Counter

from ctc_engine import memory, model_file
from ctc_engine.datasets import open_dataset
from ctc_engine.evaluation.evaluate import Subject, evaluate
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.evaluation import Evaluation, StabilitySpec, SurfaceSpec
from ctc_store.resources import datasets_of
from ctc_store.results import EvaluationProvenance, Result
from ctc_store.settings import Settings
from worker.handlers import inputs
from worker.orders import Order, Resource


def run(order: Order, settings: Settings) -> dict[str, Result]:
    spec = order.main.spec
    members = [order.inputs[id] for id in spec["classifications"]]
    fields = {tuple(datasets_of(one.spec)): inputs.field(one.spec, order) for one in members}
    subjects = [
        Subject(one.id, label, inputs.classification(one.id, order), fields[tuple(datasets_of(one.spec))])
        for one, label in zip(members, _labels(members), strict=True)
    ]
    for one in subjects:
        memory.check(one.field, [one.classification.model.spec], settings.job_memory_bytes, evaluated=True)
    stability = spec["stability"] and StabilitySpec(**spec["stability"])
    return {order.main.id: keep(evaluate(subjects, surfaces(order), stability), order.main, order)}


def surfaces(order: Order) -> list[Surface]:
    return [
        Surface(
            one["dataset"],
            open_dataset(order.inputs[one["dataset"]].path),
            SurfaceSpec.model_validate(one, extra="ignore"),
        )
        for one in order.main.spec["surface"]
    ]


def keep(evaluation: Evaluation, target: Resource, order: Order) -> Result:
    files = {id: one.result["inputs"] for id, one in order.inputs.items() if one.kind == "dataset"}
    provenance = EvaluationProvenance(inputs=files, software=model_file.software())
    return Result(fields=target.result | {"provenance": provenance}, evaluation=evaluation)


def _labels(members: list[Resource]) -> list[str]:
    """Each one's name, or else its method. Those that would be alike are numbered."""
    labels = [one.name or f"{one.spec['method']['name']} k={one.result['summary']['k']}" for one in members]
    counts = Counter(labels)
    return [label if counts[label] == 1 else f"{label} ({place})" for place, label in enumerate(labels, 1)]
