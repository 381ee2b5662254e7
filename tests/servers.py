"""A private Postgres and Redis on free loopback ports, and empty stores on each database."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import yaml

from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store

ROOT = Path(__file__).parents[1]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PATIENCE = 180
"""Seconds after which a wait counts as a hang. No test measures time."""


def eventually(look):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    def __init__(self, url, command, probe, **options):
        self.url, self._command, self._probe, self._options = url, command, probe, options

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self._command, **quiet, **self._options)

        def ready():
            assert self._process.poll() is None, f"{self._command[0]} exited"
            return subprocess.run(self._probe, capture_output=True).returncode == 0

        eventually(ready)

    def kill(self):
        """`kill -9`, of its children too."""
        top = psutil.Process(self._process.pid)
        top.suspend()  # So that it starts no more.
        family = [*top.children(), top]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        eventually(lambda: all(map(is_gone, family)))

    @contextmanager
    def frozen(self):
        top = psutil.Process(self._process.pid)
        top.suspend()
        family = [top, *top.children()]
        try:
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    @contextmanager
    def running(self):
        try:
            self.start()
            yield self
        finally:
            self._process.send_signal(signal.SIGINT)
            self._process.wait(PATIENCE)


class Postgres(Server):
    _numbers = itertools.count()

    def new_database(self):
        """Make an empty database, and return its URL."""
        name = f"test{next(self._numbers)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}".replace("postgresql", "postgresql+psycopg")


@contextmanager
def private_postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("Postgres is not installed")
    programs, port = Path(initdb).resolve().parent, str(free_port())
    # Not under pytest's own folder, which the postgres user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
            options["user"] = "postgres"
        init = [initdb, "-D", folder, "-U", "ctc", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(init, check=True, capture_output=True, **options)
        command = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        probe = [programs / "pg_isready", "-h", "127.0.0.1", "-p", port]
        with Postgres(f"postgresql://ctc@127.0.0.1:{port}", command, probe, **options).running() as server:
            yield server


@contextmanager
def private_redis(*options):
    """Redis, by the compose file's own command and health check."""
    if shutil.which("redis-server") is None:
        pytest.skip("Redis is not installed")
    port = str(free_port())
    command = [*COMPOSE["redis"]["command"], "--bind", "127.0.0.1", "--port", port, *options]
    _, client, *question = COMPOSE["redis"]["healthcheck"]["test"]
    with tempfile.TemporaryDirectory() as folder:
        server = Server(f"redis://127.0.0.1:{port}/0", command, [client, "-p", port, *question], cwd=folder)
        with server.running():
            yield server


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    """A developer's own CTC_DATABASE_URL must never be what a test writes to."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "host", "port", *Settings.model_fields:
            patch.delenv(f"CTC_{name.upper()}", raising=False)
        patch.setenv("CTC_DRAWING_STANDBY", "false")  # Most servers never draw.
        yield


@pytest.fixture(scope="session")
def new_postgres_database():
    """A function that makes an empty database and returns its URL."""
    with private_postgres() as server:
        yield server.new_database


@pytest.fixture(scope="session")
def redis_url():
    with private_redis() as server:
        yield server.url


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """An empty store, built by the real migrations, with no worker and no sweeper."""
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgres" else None
    settings = Settings(data_dir=tmp_path / "data", database_url=url)
    prepare(settings, migrate=True)
    with closing(Store(settings)) as opened:
        yield opened
