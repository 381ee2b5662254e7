"""Type the members of forecast runs."""

from collections.abc import Mapping
from typing import Any

from ctc_engine import progress
from ctc_engine.forecast import forecast, read_runs_for
from ctc_engine.readers import Run
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.forecast import ForecastSpec
from ctc_store.forecasts import Issue
from ctc_store.results import Result
from ctc_store.settings import Settings
from worker.handlers import inputs
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target, id = order.main, order.main.result["classification"]
    spec, classification = target.spec, inputs.classification(id, order)

    def read(named: Mapping[str, Any]) -> list[Run]:
        reading = DatasetSpec.model_validate(named, extra="ignore")
        with inputs.sources(named, order, settings) as sources:
            return read_runs_for(classification.model.preparation, sources, reading, settings.limits)

    with progress.stage("reading", 0, 0.5):
        runs = read(spec)
    with progress.stage("reading past runs", 0.5, 0.8):
        # The period is that of the forecast, which past runs lie outside.
        past = read(spec | spec["model_climatology"] | {"period": None}) if spec["model_climatology"] else []
    with progress.stage("assigning", 0.8, 1):
        typed = forecast(classification, runs, ForecastSpec.model_validate(spec, extra="ignore"), past)
    issue = Issue(classification=id, system=spec["system"], runs=typed, replace=spec.get("replace", False))
    return {target.id: Result(fields=target.result, issue=issue)}
