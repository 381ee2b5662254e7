"""Fit a method to a dataset, take over a model that was fitted elsewhere, or merge one's types."""

from dataclasses import replace

import numpy as np

from ctc_engine.classification import model_file
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merging import merged
from ctc_engine.data import dates
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.workflows.fitting import fit
from ctc_store.files.volume import COMPOSITES, MODEL
from ctc_store.payloads.kinds import ClassificationRequest, ModelRequest
from ctc_store.payloads.merges import Merging
from ctc_store.payloads.parts import Training
from ctc_store.records.days import day_files
from ctc_store.records.resources import datasets_of
from ctc_store.records.results import Checksum, Provenance, Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs, remembering
from ctc_worker.orders import Order, Resource

_BATCH_DAYS = 2000


def run(
    request: ClassificationRequest | ModelRequest | Merging, order: Order, settings: Settings
) -> dict[str, Result]:
    target = order.main
    if isinstance(request, ModelRequest):
        return {target.id: _imported(order.inputs[request.file], target, settings)}
    if isinstance(request, Merging):
        return {target.id: _merged(request, order)}
    field, origin = inputs.field(request.datasets, order), provenance(request, order)
    file = order.inputs[request.file] if request.file else None
    origin.inputs += [_checksum(file)] if file else []
    source, allowance = inputs.source(file) if file else None, inputs.allowance(order, settings)
    spec = request.part(ClassificationSpec)
    if not request.match:
        return {target.id: keep(fit(field, spec, source, allowance), target, origin)}
    old = _as_named(request.match, order)
    fitted = fit(field, spec, source, allowance, old)
    return {target.id: _refitted(fitted, old, request.match, order, origin)}


def _refitted(
    fitted: Classification, old: Classification, id: str, order: Order, origin: Provenance
) -> Result:
    """With the published days of the one that it matched."""
    if not (shared := remembering.share_maps(fitted, old)):
        fitted.summary.notes.append(
            f"The grid or the variables differ from {id}'s, so no published day is retyped."
        )
    return _succeeding(fitted, id, order, origin, retype=shared)


def _merged(request: Merging, order: Order) -> Result:
    parent, datasets = order.inputs[request.merged_from], datasets_of(order.main.spec)
    fitted = merged(_as_named(parent.id, order), request, inputs.field(datasets, order) if datasets else None)
    fitted.summary.notes.append(
        f"It took over any days that were published to {parent.id} before the merge. Later days, forecasts "
        "and reforecasts must be posted to this one too."
    )
    origin = Provenance(**parent.result["provenance"] | {"software": model_file.software()})
    result = _succeeding(fitted, parent.id, order, origin, retype=True)
    # Only now is the spec of an imported parent known.
    result.spec = order.main.spec | fitted.model.spec.model_dump(mode="json")
    result.merged_from = parent.id
    return result


def _as_named(id: str, order: Order) -> Classification:
    return replace(inputs.classification(id, order), types=order.inputs[id].types)


def _succeeding(fitted: Classification, id: str, order: Order, origin: Provenance, *, retype: bool) -> Result:
    """It may type that one's published days again from their maps, and then needs it no longer."""
    result = keep(fitted, order.main, origin)
    result.offer = remembering.taken_over(fitted, order.main.id, id, Period(), order) if retype else None
    result.publish_to, result.frees = order.main.id if result.offer else None, [id]
    return result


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


def provenance(request: Training, order: Order) -> Provenance:
    main, *others = datasets = [order.inputs[id] for id in request.datasets]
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
