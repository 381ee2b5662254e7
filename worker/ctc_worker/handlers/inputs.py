"""What a spec names, as the engine takes it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce

from ctc_engine.classification import model_file
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.datasets import open_field
from ctc_engine.readers import Source
from ctc_engine.specs.base import Period
from ctc_engine.specs.dataset import Limits
from ctc_engine.workflows.allowance import Allowance
from ctc_store.files import imports
from ctc_store.files.volume import MODEL
from ctc_store.payloads.parts import Sources
from ctc_store.records.results import EvaluationProvenance
from ctc_store.settings import Settings
from ctc_worker.budget import Budget
from ctc_worker.orders import Order, Resource


@contextmanager
def sources(named: Sources | None, order: Order, settings: Settings) -> Iterator[list[Source]]:
    """Read them within the block."""
    if named and named.urls:  # Checked afresh, as the operator may have withdrawn a prefix.
        yield list(map(Source.at, named.addresses(settings.prefixes)))
        return
    if not (named and named.paths):
        yield [source(order.inputs[id]) for id in (named.uploads if named else ())]
        return
    # Expanded afresh, as a link may have changed since the request was checked.
    found = imports.expand(settings.import_dir, named.paths)
    with imports.unchanging(found):
        yield [Source(path=path, name=name) for path, name in found.items()]


def source(file: Resource) -> Source:
    return Source(path=file.path, name=file.name or file.id)


def field(datasets: Iterable[str], order: Order) -> Field:
    """The first, joined by the others."""
    return reduce(Field.joined, (open_field(order.inputs[id].path) for id in datasets))


def charge(limits: Limits, stored: Field, period: Period | None = None) -> None:
    """For days that are read already. Their dataset may have been unread when the job joined its queue."""
    limits.charge(0, int(dates.within(stored.dates, period).sum()) * stored.values[0].nbytes)


def budget(order: Order, settings: Settings) -> Budget:
    quick_bytes = settings.quick_bytes if order.queue == "quick" else None
    return Budget(**dict(settings.limits), quick_bytes=quick_bytes)


def allowance(order: Order, settings: Settings) -> Allowance:
    return Allowance(budget(order, settings), settings.job_memory_bytes, order.scratch)


def classification(id: str, order: Order) -> Classification:
    return model_file.load(order.inputs[id].path / MODEL)


def provenance(order: Order) -> EvaluationProvenance:
    """The files of each dataset among a job's inputs."""
    files = {id: one.result["inputs"] for id, one in order.inputs.items() if one.kind == "dataset"}
    return EvaluationProvenance(inputs=files, software=model_file.software())
