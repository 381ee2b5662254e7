"""Hold one climate model against a classification; and gather the models of a projection."""

from contextlib import nullcontext
from pathlib import Path

import xarray as xr

from ctc_engine.classification import model_file
from ctc_engine.climate.projections.alone import Projected
from ctc_engine.climate.projections.ensemble import together
from ctc_engine.datasets import open_field
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.projection import Projection, ProjectionSpec
from ctc_engine.workflows.projecting import project
from ctc_store.files.volume import COMPOSITES, PROJECTION
from ctc_store.payloads.projections import ModelFiles, ProjectionRequest, SimulationRequest
from ctc_store.records.resources import datasets_of
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def simulate(request: SimulationRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target, runs = order.main, request.runs
    classification = inputs.classification(order.classification, order)
    datasets = datasets_of(order.inputs[order.classification].spec)
    trained_on = inputs.field(datasets, order) if datasets else None
    reading = runs.part(DatasetSpec) if isinstance(runs, ModelFiles) else DatasetSpec()
    with (
        inputs.sources(runs, order, settings)
        if isinstance(runs, ModelFiles)
        else nullcontext([open_field(order.inputs[id].path) for id in runs])
    ) as data:
        spec, allowance = request.part(ProjectionSpec), inputs.allowance(order, settings)
        found = project(classification, target.name or target.id, data, reading, spec, trained_on, allowance)
    _save(Projected(found.result, classification.named(found.composites)), target.path)
    return {target.id: Result(fields=target.result)}


def gather(request: ProjectionRequest, order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    _save(together([_load(order.inputs[id].path) for id in target.result["steps"]]), target.path)
    return {target.id: Result(fields=target.result | {"provenance": {"software": model_file.software()}})}


def _save(found: Projected, folder: Path) -> None:
    (folder / PROJECTION).write_text(found.result.model_dump_json(), "utf-8")
    found.composites.to_netcdf(folder / COMPOSITES)


def _load(folder: Path) -> Projected:
    result = Projection.model_validate_json((folder / PROJECTION).read_bytes())
    return Projected(result, xr.load_dataset(folder / COMPOSITES))
