"""Fit a method to a dataset."""

import platform
from importlib.metadata import version

from ctc_engine.classify import classify
from ctc_engine.field import Field
from ctc_engine.specs.classification import ClassificationSpec
from ctc_store.results import COMPOSITES, MODEL, Provenance, Result
from ctc_store.settings import Settings
from worker.orders import Order

_PACKAGES = ("ctc", "numpy", "scipy", "numba", "scikit-learn", "xarray", "netCDF4", "cftime")
_SOFTWARE = {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    dataset = order.inputs[target.spec["dataset"]]
    fitted = classify(
        Field.open(dataset.path), ClassificationSpec.model_validate(target.spec, extra="ignore")
    )
    fitted.save(target.path / MODEL)
    fitted.composites().to_netcdf(target.path / COMPOSITES)
    days = fitted.catalogue.days()
    fields = {
        "summary": fitted.summary,
        "trained": {"start": days[0]["date"], "end": days[-1]["date"]},
        "provenance": Provenance(inputs=dataset.result["inputs"], dataset=dataset.spec, software=_SOFTWARE),
    }
    return {target.id: Result(fields=fields, types=fitted.types, days=days)}
