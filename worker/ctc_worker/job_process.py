"""The process that does jobs' work, one at a time. It starts early, to have the engine loaded for them."""

import gc
import multiprocessing
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil
from pydantic import TypeAdapter

from ctc_engine import progress
from ctc_store import logs
from ctc_store.files.volume import UNFINISHED, sync
from ctc_store.processes import spawn
from ctc_store.records.results import Result
from ctc_store.settings import Settings
from ctc_worker.budget import OverBudget
from ctc_worker.failures import explain
from ctc_worker.orders import Costly, Order, Progress, Recall, Recalled, Report, Success

_REPORT: TypeAdapter[Report] = TypeAdapter(Report)
_PROGRESS_SECONDS = 0.1


class Crashed(Exception):
    """The process ended without a result."""


class JobProcess:
    """The slot's end."""

    def __init__(self, settings: Settings) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = spawn(_work, settings, theirs)
        theirs.close()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def send(self, message: Order | Recalled) -> None:
        def send() -> None:
            with suppress(OSError):  # `receive` reports the crash.
                self._pipe.send_bytes(message.model_dump_json().encode())

        # A long order blocks until the process has warmed up, and heartbeats must go on meanwhile.
        threading.Thread(target=send, daemon=True).start()

    def receive(self, timeout: float) -> Report | None:
        try:
            return _REPORT.validate_json(self._pipe.recv_bytes()) if self._pipe.poll(timeout) else None
        except (EOFError, OSError):
            self._process.join(1)
            code = self._process.exitcode or 0
            how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            raise Crashed(f"its process died ({how})") from None

    def memory(self) -> int:
        """Bytes in use, less those of mapped files, which the system can take back."""
        if not self.is_alive():  # Its id may be another's by now.
            return 0
        try:
            usage = psutil.Process(self._process.pid).memory_info()
        except psutil.NoSuchProcess:
            return 0
        return usage.rss - getattr(usage, "shared", 0)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _work(settings: Settings, pipe: Connection) -> None:
    gc.disable()  # What loads now stays for good.
    # Imported here, so that no other process loads the numerical libraries.
    from ctc_engine.workflows.warm import warm_up
    from ctc_worker.handlers import HANDLERS

    settings.start_logging()
    warm_up()
    gc.freeze()  # Later collections then look only at what jobs have made.
    gc.enable()
    while True:
        order = Order.model_validate_json(pipe.recv_bytes())
        with logs.bound(job=order.job, attempt=order.attempt):
            _run(HANDLERS[order.main.kind], order, settings, pipe)
        # A dataset that stayed mapped would keep its disk space after it was deleted.
        gc.collect()


def _run(
    handler: Callable[[Order, Settings], dict[str, Result]],
    order: Order,
    settings: Settings,
    pipe: Connection,
) -> None:
    lock = threading.Lock()
    told_at, told_stage = 0.0, ""

    def send(report: Report) -> None:
        with lock:
            pipe.send_bytes(report.model_dump_json().encode())

    def tell(fraction: float, stage: str) -> None:
        nonlocal told_at, told_stage
        if stage != told_stage or time.monotonic() > told_at + _PROGRESS_SECONDS:
            told_at, told_stage = time.monotonic(), stage
            send(Progress(fraction=fraction, stage=stage or None))

    def ask(question: Recall) -> Recalled:
        send(question)
        return Recalled.model_validate_json(pipe.recv_bytes())

    order.answered_by(ask)
    try:
        folders = [resource.path for resource in (order.main, *order.parts)]
        order.scratch.mkdir()
        for folder in folders:
            folder.mkdir()
            (folder / UNFINISHED).touch()
        # The system's own folder may be small or in memory, and a killed job would leave its files there.
        tempfile.tempdir = str(order.scratch)
        with progress.listen(tell):
            results = handler(order, settings)
        # Here rather than in the slot, whose heartbeats must not wait for a slow disk.
        for folder in folders:
            (folder / UNFINISHED).unlink()
            sync(folder)
        send(Success(results=results))
    except OverBudget as cost:
        send(Costly(reason=str(cost)))
    except Exception as error:
        send(explain(error, order.job))
