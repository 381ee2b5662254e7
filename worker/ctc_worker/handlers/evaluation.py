"""Evaluate and compare classifications."""

from collections import Counter

from ctc_engine.datasets import open_dataset
from ctc_engine.evaluation.evaluate import Subject
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.workflows.evaluating import evaluate
from ctc_store.payloads.kinds import EvaluationRequest, WithSurfaces
from ctc_store.records.resources import datasets_of
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order, Resource


def run(request: EvaluationRequest, order: Order, settings: Settings) -> dict[str, Result]:
    members = [order.inputs[id] for id in request.classifications]
    trained_on = [tuple(datasets_of(one.spec)) for one in members]
    fields = {datasets: inputs.field(datasets, order) for datasets in trained_on}
    subjects = [
        Subject(one.id, label, inputs.classification(one.id, order), fields[datasets])
        for one, label, datasets in zip(members, _labels(members), trained_on, strict=True)
    ]
    found = evaluate(subjects, surfaces(request, order), request.stability, inputs.allowance(order, settings))
    return {order.main.id: keep(found, order.main, order)}


def surfaces(request: WithSurfaces, order: Order) -> list[Surface]:
    return [
        Surface(one.dataset, open_dataset(order.inputs[one.dataset].path), one) for one in request.surface
    ]


def keep(evaluation: Evaluation, target: Resource, order: Order) -> Result:
    return Result(fields=target.result | {"provenance": inputs.provenance(order)}, evaluation=evaluation)


def _labels(members: list[Resource]) -> list[str]:
    """Each one's name, or else its method. Those that would be alike are numbered."""
    methods = [one.spec["method"]["name"] + " merged" * ("merge" in one.spec) for one in members]
    labels = [
        one.name or f"{method} k={one.result['summary']['k']}"
        for one, method in zip(members, methods, strict=True)
    ]
    counts = Counter(labels)
    return [label if counts[label] == 1 else f"{label} ({place})" for place, label in enumerate(labels, 1)]
