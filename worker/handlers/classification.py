"""Fit a method to a dataset."""

import platform
from importlib.metadata import version

from ctc_engine import memory
from ctc_engine.classification import Classification
from ctc_engine.classify import classify
from ctc_engine.field import Field
from ctc_engine.specs.classification import ClassificationSpec
from ctc_store.results import COMPOSITES, MODEL, Provenance, Result
from ctc_store.settings import Settings
from worker.orders import Order, Resource

_PACKAGES = ("ctc", "numpy", "scipy", "numba", "xarray", "netCDF4", "cftime")
SOFTWARE = {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    dataset = order.inputs[target.spec["dataset"]]
    field, spec = Field.open(dataset.path), ClassificationSpec.model_validate(target.spec, extra="ignore")
    memory.check(field, [spec], settings.job_memory_bytes)
    return {target.id: keep(classify(field, spec), target, dataset)}


def keep(fitted: Classification, target: Resource, dataset: Resource) -> Result:
    """Write a classification's files, and return its rows."""
    fitted.save(target.path / MODEL)
    fitted.composites().to_netcdf(target.path / COMPOSITES)
    days = fitted.catalogue.days()
    fields = {
        "summary": fitted.summary,
        "trained": {"start": days[0]["date"], "end": days[-1]["date"]},
        "provenance": provenance(dataset),
    }
    return Result(fields=fields, types=fitted.types, days=days)


def provenance(dataset: Resource) -> Provenance:
    return Provenance(inputs=dataset.result["inputs"], dataset=dataset.spec, software=SOFTWARE)
