"""Read files into a daily field or table."""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ctc_engine.datasets import read_dataset
from ctc_engine.readers import Source
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.specs.dataset import DatasetSpec
from ctc_store.files import imports
from ctc_store.payloads.kinds import DatasetRequest
from ctc_store.records.results import Checksum, Result
from ctc_store.settings import Settings
from ctc_worker.handlers import inputs
from ctc_worker.orders import Order


def run(request: DatasetRequest, order: Order, settings: Settings) -> dict[str, Result]:
    dataset = order.main
    known = {file.path: file.id for file in order.inputs.values()}
    limits = inputs.budget(order, settings)
    with inputs.sources(request, order, settings) as named, fetched(named, limits) as sources:
        # Hashing runs beside the reading. It is not waited for after an error, which ends the process.
        hashing = ThreadPoolExecutor(1).map(lambda source: _checksum(source, known.get(source.path)), sources)
        found = read_dataset(sources, request.part(DatasetSpec), folder=dataset.path, limits=limits)
        checksums = list(hashing)
    found.save(dataset.path)
    return {dataset.id: Result(fields={"report": found.report(), "inputs": checksums})}


def _checksum(source: Source, sha256: str | None) -> Checksum:
    if source.store:  # It is never fetched whole, so its metadata stands for it.
        metadata = json.dumps(source.store.documents, sort_keys=True).encode()
        return Checksum(name=source.name, size=len(metadata), sha256=hashlib.sha256(metadata).hexdigest())
    return Checksum(name=source.name, size=imports.size(source.path), sha256=sha256 or _sha256(source.path))


def _sha256(path: Path) -> str:
    """A folder's is that of a list of its files, in the form that `sha256sum` prints."""
    if path.is_dir():
        lines = (f"{_sha256(file)}  {file.relative_to(path)}\n" for file in imports.files_in(path))
        return hashlib.sha256(os.fsencode("".join(lines))).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
