"""Which queue a job joins, by the size of its inputs. A worker moves one that proves more costly."""

from collections.abc import Iterable

from sqlalchemy import Connection

from ctc_store.files import imports
from ctc_store.payloads.parts import Sources
from ctc_store.queueing import jobs
from ctc_store.records import resources
from ctc_store.settings import QueueName, Settings


def for_sources(connection: Connection, settings: Settings, sources: Sources) -> QueueName:
    """Sources that do not exist are refused. The API asks no other server, so addresses count as large."""
    if sources.addresses(settings.prefixes):
        return "training"
    if sources.paths:
        sizes = map(imports.size, imports.expand(settings.import_dir, sources.paths))
        return _for_size(settings, sum(sizes))
    files = (resources.get_input(connection, "file", id) for id in sources.uploads)
    return _for_size(settings, sum(file.result["size"] for file in files))


def for_datasets(connection: Connection, settings: Settings, ids: Iterable[str]) -> QueueName:
    """One that is still being read is judged by the queue that its files put it in."""
    size = 0
    for dataset in (resources.get_input(connection, "dataset", id) for id in ids):
        if dataset.status == "successful":
            size += 4 * dataset.result["report"]["days"] * dataset.result["report"]["points"]
        elif jobs.get(connection, dataset.job).queue == "training":
            return "training"
    return _for_size(settings, size)


def _for_size(settings: Settings, size: int) -> QueueName:
    return "quick" if size <= settings.quick_bytes else "training"
