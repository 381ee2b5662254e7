"""Fit a method to a dataset, or take over a model that was fitted elsewhere."""

import numpy as np

from ctc_engine import dates, memory, model_file
from ctc_engine.classification import Classification
from ctc_engine.classify import classify
from ctc_engine.importing import import_catalogue
from ctc_engine.specs.classification import ClassificationSpec
from ctc_store import day_files
from ctc_store.resources import datasets_of
from ctc_store.results import Checksum, Provenance, Result
from ctc_store.settings import Settings
from ctc_store.volume import COMPOSITES, MODEL
from worker.handlers import inputs
from worker.orders import Order, Resource

_BATCH_DAYS = 2000


def run(order: Order, settings: Settings) -> dict[str, Result]:
    target = order.main
    if "file" in target.spec:
        return {target.id: _imported(order.inputs[target.spec["file"]], target, settings)}
    field = inputs.field(target.spec, order)
    spec = ClassificationSpec.model_validate(target.spec, extra="ignore")
    memory.check(field, [spec], settings.job_memory_bytes)
    origin = provenance(order)
    if file := order.inputs.get(target.spec["catalogue"]):
        fitted = import_catalogue(field, spec, inputs.source(file), settings.limits)
        origin.inputs.append(_checksum(file))
    else:
        fitted = classify(field, spec)
    return {target.id: keep(fitted, target, origin)}


def keep(fitted: Classification, target: Resource, origin: Provenance) -> Result:
    """Write a classification's files, and return its rows."""
    fitted.save(target.path / MODEL)
    fitted.composites().to_netcdf(target.path / COMPOSITES)
    catalogue = fitted.catalogue
    first, last = map(dates.iso, catalogue.dates[[0, -1]])
    fields = {"summary": fitted.summary, "trained": {"start": first, "end": last}, "provenance": origin}
    rows = np.arange(len(catalogue.dates))
    batches = (catalogue.only(some).days() for some in np.split(rows, rows[_BATCH_DAYS::_BATCH_DAYS]))
    return Result(fields=fields, types=fitted.types, days=day_files.write(batches))


def provenance(order: Order) -> Provenance:
    main, *others = datasets = [order.inputs[id] for id in datasets_of(order.main.spec)]
    return Provenance(
        inputs=[checksum for dataset in datasets for checksum in dataset.result["inputs"]],
        dataset=main.spec,
        other_datasets=[dataset.spec for dataset in others],
        software=model_file.software(),
    )


def _imported(file: Resource, target: Resource, settings: Settings) -> Result:
    fitted = model_file.load(file.path, settings.job_memory_bytes // 2)
    origin = Provenance(inputs=[_checksum(file)], dataset=None, software=model_file.software())
    result = keep(fitted, target, origin)
    return result.model_copy(update={"spec": target.spec | fitted.model.spec.model_dump(mode="json")})


def _checksum(file: Resource) -> Checksum:
    return Checksum(name=file.name or file.id, size=file.result["size"], sha256=file.id)
