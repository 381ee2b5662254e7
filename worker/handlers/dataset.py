"""Read files into a daily field."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

from ctc_engine.readers import Source, read
from ctc_engine.specs.dataset import DatasetSpec
from ctc_store import imports
from ctc_store.results import Checksum, Result
from ctc_store.settings import Settings
from worker.orders import Order


def run(order: Order, settings: Settings) -> dict[str, Result]:
    dataset = order.main
    if dataset.spec["paths"]:
        # Expanded afresh, as a link may have changed since the request was checked.
        found = imports.expand(settings.import_dir, dataset.spec["paths"])
        sources = [Source(path=path, name=name) for path, name in found.items()]
        known = {}
    else:
        files = [order.inputs[id] for id in dict.fromkeys(dataset.spec["files"])]
        sources = [Source(path=file.path, name=file.name or file.id) for file in files]
        known = {file.path: file.id for file in files}

    # Hashing runs beside the reading. It is not waited for after an error, which ends the process.
    checksums = ThreadPoolExecutor(1).map(lambda source: _checksum(source, known.get(source.path)), sources)
    spec = DatasetSpec.model_validate(dataset.spec, extra="ignore")
    field = read(sources, spec, folder=dataset.path, limits=settings.limits)
    field.save(dataset.path)
    return {dataset.id: Result(fields={"report": field.report(), "inputs": list(checksums)})}


def _checksum(source: Source, sha256: str | None) -> Checksum:
    if sha256 is None:
        with source.path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return Checksum(name=source.name, size=source.path.stat().st_size, sha256=sha256)
