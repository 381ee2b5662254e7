"""A private Postgres and Redis on free loopback ports, and empty stores on each database."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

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


@contextmanager
def _server(command, probe, **options):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:

        def ready():
            assert process.poll() is None, f"{command[0]} exited"
            return subprocess.run(probe, capture_output=True).returncode == 0

        try:
            eventually(ready)
            yield
        finally:
            process.send_signal(signal.SIGINT)


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    """A developer's own CTC_DATABASE_URL must never be what a test writes to."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "host", "port", *Settings.model_fields:
            patch.delenv(f"CTC_{name.upper()}", raising=False)
        yield


@pytest.fixture(scope="session")
def new_postgres_database():
    """A function that makes an empty database and returns its URL."""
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
        address = f"ctc@127.0.0.1:{port}"
        numbers = itertools.count()

        def new_database():
            name = f"test{next(numbers)}"
            with psycopg.connect(f"postgresql://{address}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgresql+psycopg://{address}/{name}"

        with _server(command, [programs / "pg_isready", "-h", "127.0.0.1", "-p", port], **options):
            yield new_database


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """Redis, by the compose file's own command and health check."""
    if shutil.which("redis-server") is None:
        pytest.skip("Redis is not installed")
    port = str(free_port())
    command = [*COMPOSE["redis"]["command"], "--bind", "127.0.0.1", "--port", port]
    _, client, *question = COMPOSE["redis"]["healthcheck"]["test"]
    with _server(command, [client, "-p", port, *question], cwd=tmp_path_factory.mktemp("redis")):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """An empty store, built by the real migrations, with no worker and no sweeper."""
    url = request.getfixturevalue("new_postgres_database")() if request.param == "postgres" else None
    settings = Settings(data_dir=tmp_path / "data", database_url=url)
    prepare(settings, migrate=True)
    with closing(Store(settings)) as opened:
        yield opened
