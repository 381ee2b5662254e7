"""Starting and stopping the long-running commands."""

import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from ctc_store.errors import SetupError
from ctc_store.files.volume import MARKER
from ctc_store.processes import spawn
from ctc_store.records import keys
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from ctc_worker import drawing, health
from ctc_worker.pool import working


def configure(data_dir: Path | None, log_level: str = "INFO") -> Settings:
    """CTC_LOG_LEVEL comes before `log_level`."""
    try:
        settings = Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        faults = (f"CTC_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise SetupError(" ".join(faults)) from error
    if "log_level" not in settings.model_fields_set:
        settings = settings.model_copy(update={"log_level": log_level})
    settings.start_logging()
    return settings


def start(data_dir: Path | None, *, migrate: bool, log_level: str = "INFO") -> Settings:
    settings = configure(data_dir, log_level)
    prepare(settings, migrate=migrate)
    # Exit by an exception, so that running jobs are handed back on the way out.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: sys.exit(0))
    return settings


@contextmanager
def opened(data_dir: Path | None) -> Iterator[Store]:
    """A server's store, which must exist already."""
    settings = configure(data_dir, "WARNING")
    if not (settings.data_dir / MARKER).exists():
        raise SetupError(f"{settings.data_dir} is no data folder. Give the server's --data-dir.")
    prepare(settings, migrate=False)
    with closing(Store(settings)) as store:
        yield store


def work(settings: Settings) -> None:
    with _settling(settings), working(settings):
        print("ctc is waiting for jobs", flush=True)
        while True:
            signal.pause()


def check_health(settings: Settings) -> None:
    with closing(Store(settings)) as store:
        health.check(settings, store.database)


def serve(settings: Settings, host: str, port: int, *, worker: bool, demo: bool) -> None:
    # Listening comes first: a taken port stops us at once, and early clients queue until the API is up.
    listener, loopback = _listen(settings, host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"
    with listener, _settling(settings), ExitStack() as running:
        if worker:
            running.enter_context(working(settings))
        if demo:
            running.callback(spawn(_show_demo, url).kill)

        import uvicorn

        from ctc_api.app import create_app

        app = create_app(settings, drawing, stopping=lambda: server.should_exit, loopback=loopback)
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=5)
        )
        print(f"ctc is serving {url}, with its data in {settings.data_dir}", flush=True)
        gc.freeze()  # Later collections then look only at what requests have made.
        sys.setswitchinterval(0.0005)  # A light read wants the interpreter back after each step of a query.
        server.run([listener])


@contextmanager
def _settling(settings: Settings) -> Iterator[None]:
    """Slots exit without closing the database, so it is put in order once they have gone."""
    try:
        yield
    finally:
        with closing(Store(settings)) as store:
            store.database.settle()


def _listen(settings: Settings, host: str, port: int) -> tuple[socket.socket, bool]:
    """The listener, and whether only this machine can reach it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = str(socket.getaddrinfo(host, port, family)[0][4][0])
        loopback = ipaddress.ip_address(address).is_loopback
        if not (loopback or _has_key(settings)):
            raise SetupError(
                f"Without an API key ctc listens only on loopback, not on {host}. "
                "Make one with `ctc keys create NAME --scope write`."
            )
        return socket.create_server((address, port), family=family), loopback
    except OSError as error:
        raise SetupError(f"{error.strerror}. Choose another --port or --host.") from error


def _has_key(settings: Settings) -> bool:
    with closing(Store(settings)) as store, store.database.read() as connection:
        return any(keys.state(key) == "active" for key in keys.every(connection))


def _show_demo(url: str) -> None:
    # The demo writes NetCDF, so it is imported only in a process of its own.
    from ctc_cli import demo

    demo.show(url)
