"""One handler for each kind of job. It takes its payload, fills its folders, and returns its rows by id."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from ctc_store.payloads import kinds, projections
from ctc_store.payloads.merges import Merging
from ctc_store.payloads.reforecasts import CarriedReforecasts, ReforecastRequest
from ctc_store.payloads.retyping import Retyping
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import (
    assignment,
    classification,
    composite,
    dataset,
    evaluation,
    forecast,
    impact,
    lamb_grid,
    projection,
    reforecast,
    study,
)
from ctc_worker.orders import Order

Payload = TypeVar("Payload")


@dataclass(frozen=True)
class Handler(Generic[Payload]):
    payload: TypeAdapter[Payload]
    run: Callable[[Payload, Order, Settings], dict[str, Result]]

    def __call__(self, order: Order, settings: Settings) -> dict[str, Result]:
        return self.run(self.payload.validate_python(order.main.spec), order, settings)


HANDLERS: dict[str, Callable[[Order, Settings], dict[str, Result]]] = {
    "dataset": Handler(TypeAdapter(kinds.DatasetRequest), dataset.run),
    "classification": Handler(
        TypeAdapter(kinds.ClassificationRequest | kinds.ModelRequest | Merging), classification.run
    ),
    "composite": Handler(TypeAdapter(kinds.CompositeRequest), composite.run),
    "impact": Handler(TypeAdapter(kinds.ImpactRequest), impact.run),
    "simulation": Handler(TypeAdapter(projections.SimulationRequest), projection.simulate),
    "projection": Handler(TypeAdapter(projections.ProjectionRequest), projection.gather),
    "evaluation": Handler(TypeAdapter(kinds.EvaluationRequest), evaluation.run),
    "study": Handler(TypeAdapter(kinds.StudyRequest), study.run),
    "lamb_grid": Handler(TypeAdapter(kinds.LambGridRequest), lamb_grid.run),
    "assignment": Handler(TypeAdapter(kinds.AssignmentRequest | Retyping), assignment.run),
    "forecast": Handler(TypeAdapter(kinds.ForecastRequest), forecast.run),
    "reforecast": Handler(TypeAdapter(ReforecastRequest | CarriedReforecasts), reforecast.run),
}
