"""What a spec names, as the engine takes it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import Any

from ctc_engine import model_file
from ctc_engine.classification import Classification
from ctc_engine.datasets import open_field
from ctc_engine.field import Field
from ctc_engine.readers import Source
from ctc_store import imports
from ctc_store.resources import datasets_of
from ctc_store.settings import Settings
from ctc_store.volume import MODEL
from worker.orders import Order, Resource


@contextmanager
def sources(spec: Mapping[str, Any], order: Order, settings: Settings) -> Iterator[list[Source]]:
    """Read them within the block."""
    if not spec["paths"]:
        yield [source(order.inputs[id]) for id in dict.fromkeys(spec["files"])]
        return
    # Expanded afresh, as a link may have changed since the request was checked.
    found = imports.expand(settings.import_dir, spec["paths"])
    with imports.unchanging(found):
        yield [Source(path=path, name=name) for path, name in found.items()]


def source(file: Resource) -> Source:
    return Source(path=file.path, name=file.name or file.id)


def field(spec: Mapping[str, Any], order: Order) -> Field:
    """`dataset`, joined by any `other_datasets`."""
    return reduce(Field.joined, (open_field(order.inputs[id].path) for id in datasets_of(spec)))


def classification(id: str, order: Order) -> Classification:
    return model_file.load(order.inputs[id].path / MODEL)
