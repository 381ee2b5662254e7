"""The real service as processes, in both modes, and a small record for it to work on."""

import os
import re
import socket
import subprocess
import sysconfig
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import psutil
import pytest
import uvicorn
import xarray as xr

from tests.servers import COMPOSE, PATIENCE, eventually

BIN = Path(os.environ.get("CTC_TEST_BIN", sysconfig.get_path("scripts")))
WARD = {"name": "ward", "k": 4}
ENDLESS = {"name": "som", "rows": 20, "cols": 20, "epochs": 200, "restarts": 1000}
MISSING_DAY = "2001-03-10"
AS_USERS_START = {"drawing_standby": ""}
"""Empty is the default, which the tests' other servers do without."""


class Service:
    """Long-running `ctc` commands, the first of which serves, with a client for `/v1`."""

    def __init__(self, folder, *commands, **settings):
        self.folder, self.commands = folder, commands
        self.data, self.log = folder / "data", folder / "log"
        settings = {"data_dir": self.data, "port": 0} | settings
        self.env = os.environ | {f"CTC_{name.upper()}": str(value) for name, value in settings.items()}
        self.env["PATH"] = f"{BIN}{os.pathsep}{self.env['PATH']}"
        self.imports = settings.get("import_dir")
        self.processes = []

    def run(self, command):
        options = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(command, env=self.env, cwd=self.folder, **options)

    def _launch(self, command):
        with self.log.open("a") as log:
            return subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)

    def replace(self, index, signal):
        """End one command by a signal, and start it again without waiting for it."""
        self.processes[index].send_signal(signal)
        self.processes[index].wait(PATIENCE)
        self.processes[index] = self._launch(self.commands[index])

    def __enter__(self):
        self.log.write_text("")
        self.processes = list(map(self._launch, self.commands))
        try:
            self.url, self.env["CTC_PORT"] = self.printed(r"serving (http://127.0.0.1:(\d+))").groups()
            self.http = httpx.Client(base_url=f"{self.url}/v1", timeout=2 * PATIENCE, trust_env=False)
            self.http.get(f"{self.url}/readyz").raise_for_status()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        self.stop()

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(PATIENCE)

    def restart(self):
        self.__exit__()
        self.__enter__()

    def printed(self, pattern):
        def look():
            assert all(process.poll() is None for process in self.processes), self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return eventually(look)

    def upload(self, content, name="record.nc"):
        return self.http.post("files", params={"name": name}, content=content).raise_for_status().json()["id"]

    def submit(self, collection, wait=0, **spec):
        response = self.http.post(collection, params={"wait": wait}, json=spec)
        assert response.status_code == 202, response.text
        return response.json()

    def compute(self, collection, **spec):
        resource = self.submit(collection, PATIENCE, **spec)
        assert resource["status"] == "successful", (resource["error"], self.log.read_text())
        return resource

    def get(self, path, **query):
        response = self.http.get(path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def working_on(self, resource, attempt=1):
        """Wait until the engine is at work on this attempt, and return the job's process."""
        job = f"jobs/{resource['job']}"
        eventually(lambda: (now := self.get(job))["stage"] and now["attempts"] == attempt)
        (process,) = self.holding(resource["spec"]["dataset"])
        return process

    def holding(self, file):
        """The processes below the service's own that have such a file mapped."""
        found = []
        for process in self.descendants():
            # psutil's `memory_maps` is so slow that it can miss a short job.
            with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
                if file in Path(f"/proc/{process.pid}/maps").read_text():
                    found.append(process)
        return found

    def descendants(self):
        return [child for top in self.processes for child in psutil.Process(top.pid).children(recursive=True)]

    def stored(self, resource):
        return list(self.data.glob(f"results/{resource['id']}.*"))


@contextmanager
def serving(app):
    """A client for `/v1` of an app that runs in this process, where a test can patch it."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def refusal(response, status, code):
    """Check that the response is this problem, and return its detail."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert (response.status_code, problem["status"], problem["code"]) == (status, status, code), problem
    return problem["detail"]


@pytest.fixture(scope="session")
def record(tmp_path_factory):
    """Two 360-day years of noise, less one day. It lies in the services' import folder."""
    time = xr.date_range("2001-01-01", periods=720, calendar="360_day", use_cftime=True)
    values = np.random.default_rng(0).normal(101_300, 800, (720, 8, 10)).astype("float32")
    coordinates = {
        "time": time,
        "lat": ("lat", np.linspace(40, 57.5, 8), {"units": "degrees_north"}),
        "lon": ("lon", np.linspace(-10, 12.5, 10), {"units": "degrees_east"}),
    }
    attributes = {"units": "Pa", "standard_name": "air_pressure_at_mean_sea_level"}
    pressure = xr.DataArray(values, coordinates, ("time", "lat", "lon"), "psl", attributes)
    path = tmp_path_factory.mktemp("imports") / "record.nc"
    pressure.isel(time=time.strftime("%Y-%m-%d") != MISSING_DAY).to_netcdf(path)
    return path


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(items):
    def wanted(item):
        only = item.get_closest_marker("only")
        return only is None or item.get_closest_marker("xdist_group").args[0] in only.args

    items[:] = filter(wanted, items)
    for item in items:
        modes = item.callspec.params if hasattr(item, "callspec") else {}
        if modes.get("service") == "embedded" and not item.get_closest_marker("only"):
            item.add_marker("long")  # Its deployed twin runs in CI.


@pytest.fixture(
    scope="session",
    # In a parallel run each mode's tests stay on one worker, which starts that service once.
    params=[pytest.param(mode, marks=pytest.mark.xdist_group(mode)) for mode in ("embedded", "deployed")],
)
def service(request, tmp_path_factory, record):
    """Shared by all tests, so leave no job running. Deployed runs the compose file's own commands."""
    folder = tmp_path_factory.mktemp(request.param)
    settings = {"import_dir": record.parent, "lease_seconds": 5, "max_upload_bytes": "32MiB"}
    settings |= AS_USERS_START
    if request.param == "embedded":
        service = Service(folder, ["ctc", "serve"], **settings)
    else:
        settings["database_url"] = request.getfixturevalue("new_postgres_database")()
        settings["broker_url"] = request.getfixturevalue("redis_url")
        service = Service(folder, COMPOSE["api"]["command"], COMPOSE["worker"]["command"], **settings)
        service.run(COMPOSE["migrate"]["command"]).check_returncode()
    with service:
        yield service


@pytest.fixture(scope="session")
def dataset(service, record):
    return service.compute("datasets", files=[service.upload(record.read_bytes())], name="Noise")


@pytest.fixture(scope="session")
def classification(service, dataset):
    return service.compute("classifications", dataset=dataset["id"], method=WARD)


@pytest.fixture(scope="session")
def study(service, dataset):
    """Shared by all tests, so leave it as it is."""
    methods = [{"name": "ward", "k": [3, 4]}, {"name": "kmeans", "k": 3, "restarts": 2, "label": "=1+1"}]
    surface = [{"dataset": dataset["id"]}]
    return service.compute("studies", dataset=dataset["id"], methods=methods, surface=surface, name="Three")


@pytest.fixture
def endless(service, dataset):
    """A classification that holds the training slot until the test ends."""
    resource = service.submit("classifications", dataset=dataset["id"], method=ENDLESS)
    yield resource
    service.http.delete(f"classifications/{resource['id']}")


@pytest.fixture(scope="session")
def idle(tmp_path_factory):
    """An embedded API without a worker, on which jobs stay accepted and cost nothing."""
    with Service(
        tmp_path_factory.mktemp("idle"), ["ctc", "serve", "--no-worker"], **AS_USERS_START
    ) as service:
        yield service
