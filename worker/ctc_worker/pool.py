"""Keeps each queue's slots running. As they are separate, quick jobs never wait behind training."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ctc_store.processes import spawn
from ctc_store.settings import QueueName, Settings
from ctc_store.startup import bind_folder
from ctc_worker import slot

_STOP_SECONDS = 8
log = logging.getLogger(__name__)


@contextmanager
def working(settings: Settings) -> Iterator[None]:
    """Run jobs until the block ends, and then hand back those that are unfinished."""
    bind_folder(settings)
    stop = threading.Event()
    keepers = [
        threading.Thread(target=_keep_slot, args=(settings, queue, stop))
        for queue, count in settings.slots.items()
        for _ in range(count)
    ]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.set()
        for keeper in keepers:
            keeper.join()


def _keep_slot(settings: Settings, queue: QueueName, stop: threading.Event) -> None:
    process = spawn(slot.serve, settings, queue)
    while not stop.wait(1):
        if not process.is_alive():
            log.warning("A %s slot exited with code %s, and is restarted", queue, process.exitcode)
            process = spawn(slot.serve, settings, queue)
    process.terminate()
    process.join(_STOP_SECONDS)
    process.kill()
    process.join()
