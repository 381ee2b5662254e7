"""Starting and stopping the long-running commands."""

import signal
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

from pydantic import ValidationError

from ctc_store.errors import SetupError
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from worker.drawing import draw
from worker.pool import working
from worker.processes import spawn


def start(data_dir: Path | None, *, migrate: bool) -> Settings:
    try:
        settings = Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        faults = (f"CTC_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise SetupError(" ".join(faults)) from error
    settings.start_logging()
    prepare(settings, migrate=migrate)
    # Exit by an exception, so that running jobs are handed back on the way out.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: sys.exit(0))
    return settings


def work(settings: Settings) -> None:
    with working(settings):
        print("ctc is waiting for jobs", flush=True)
        while True:
            signal.pause()


def serve(settings: Settings, host: str, port: int, *, worker: bool, demo: bool) -> None:
    # Listening comes first: a taken port stops us at once, and early clients queue until the API is up.
    listener = _listen(host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"
    with listener, ExitStack() as running:
        if worker:
            running.enter_context(working(settings))
        if demo:
            running.callback(spawn(_show_demo, url).kill)

        import uvicorn

        from api.app import create_app

        app = create_app(settings, draw, stopping=lambda: server.should_exit)
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=5)
        )
        print(f"ctc is serving {url}, with its data in {settings.data_dir}", flush=True)
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SetupError(f"{error.strerror}. Choose another --port or --host.") from error


def _show_demo(url: str) -> None:
    # The demo writes NetCDF, so it is imported only in a process of its own.
    from ctc_cli import demo

    demo.show(url)
