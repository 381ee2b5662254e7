"""One day's read while 20 clients ask for the largest answers, and a daily push behind a costly job."""

import multiprocessing
import random
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import numpy as np
import psutil
import xarray as xr

from benchmarks.measure import table, timed
from benchmarks.server import job, serving
from ctc_engine.synthetic import pressure

CLIENTS, DAYS = 20, 10_958
FIRST = date(1991, 1, 1)


class Crowd(NamedTuple):
    addresses: Sequence[str]
    """Each request takes one, with a new date for `{early}` and for `{late}`."""
    patience: float | None = None
    """Seconds after which a client hangs up."""


def run(seconds: float = 20) -> None:
    with TemporaryDirectory() as folder, serving(Path(folder)) as client:
        weather = pressure(str(FIRST), DAYS + 1, step=5)
        _save(weather, Path(folder))
        dataset = job(client, "/datasets", {"paths": ["record.nc"]})["id"]
        methods = [{"name": "kmeans", "k": list(range(4, 16)), "restarts": 1}]
        study = job(client, "/studies", {"dataset": dataset, "methods": methods})
        own = f"/classifications/{study['classifications'][-1]}"
        assignment = job(client, f"{own}/assignments", {"dataset": dataset})["id"]
        job(client, f"{own}/forecasts", {"paths": ["runs.nc"]})
        crowds = _crowds(own, study, assignment)
        table(
            f"One day's read, never cached, for {seconds:g} s beside {CLIENTS} clients. One embedded server "
            "with 30 synthetic years. Memory is the peak PSS.",
            ["Crowd", "p50, ms", "p99, ms", "Reads", "Its answers", "API, MB", "With helpers, MB"],
            ([title, *_beside(client, own, crowd, seconds)] for title, crowd in crowds.items()),
        )
        table("A daily push, from its POST to its answer.", ["Behind", "Seconds"], _pushes(client, own))


def _save(weather: xr.DataArray, folder: Path) -> None:
    weather[:DAYS].to_netcdf(folder / "record.nc")
    weather[:720].to_netcdf(folder / "small.nc")
    weather[DAYS : DAYS + 1].to_netcdf(folder / "today.nc")
    starts, leads = weather.time.values[:1000], np.arange(15)
    runs = xr.DataArray(
        weather.values[np.arange(len(starts))[:, None] + leads],
        {
            "time": ("time", starts, {"standard_name": "forecast_reference_time"}),
            "step": ("step", leads, {"standard_name": "forecast_period", "units": "days"}),
            **{name: weather[name] for name in weather.dims[1:]},
        },
        ("time", "step", *weather.dims[1:]),
        weather.name,
        weather.attrs,
    )
    runs.to_netcdf(folder / "runs.nc")


def _crowds(own: str, study: dict[str, str], assignment: str) -> dict[str, Crowd]:
    own, evaluation = f"/v1{own}", f"/v1/evaluations/{study['evaluation']}"
    ranges = [
        f"{own}/catalogue?start={{early}}&end=2368-01-01&format={one}" for one in ("json", "csv", "cla")
    ]
    reports = [f"/v1/studies/{study['id']}/report", f"{evaluation}/report", f"{own}/report"]
    exports = [
        f"{own}/verification?as_of={{late}}T00:00:00Z",
        *(f"/v1/assignments/{assignment}?format={one}" for one in ("json", "csv")),
        *(evaluation, f"{evaluation}?format=csv&table=agreement", f"{own}/model.nc"),
    ]
    pages = ["/", f"/studies/{study['id']}", own.removeprefix("/v1"), "/v1/classifications?limit=1000"]
    return {
        "None": Crowd([]),
        "500,000 days, each another range": Crowd(ranges),
        "The same, hanging up after 0.2 s": Crowd(ranges, 0.2),
        "500,000 days, all one range": Crowd([f"{own}/catalogue?start=1000-01-01&end=2368-01-01"]),
        "30 years, never cached": Crowd([f"{own}/catalogue?as_of={{late}}T00:00:00Z"]),
        "A year, never cached": Crowd([f"{own}/catalogue?start=2020-01-01&as_of={{late}}T00:00:00Z"]),
        "Reports": Crowd(reports),
        "Exports and verification": Crowd(exports),
        "Pages and lists": Crowd(pages),
        "Ranges, reports and exports": Crowd(ranges + reports + exports),
    }


def _beside(client: httpx.Client, own: str, crowd: Crowd, seconds: float) -> list[float]:
    # In a process of its own, or the reader would wait for the crowd's threads.
    context = multiprocessing.get_context("spawn")
    started, answers = context.Event(), context.Value("i", 0)
    clients = context.Process(target=_press, args=(client.base_url.port, crowd, started, answers))
    clients.start()
    try:
        started.wait()
        api, end = _api(client), time.monotonic() + seconds
        with ThreadPoolExecutor(1) as watcher:
            peaks = watcher.submit(_peaks, api, end)
            took = list(_read_days(client, own, end))
    finally:
        clients.kill()
        clients.join()
    time.sleep(4)  # Until what they left is dropped.
    return [*(1000 * np.percentile(took, [50, 99])), len(took), answers.get_obj().value, *peaks.result()]


def _read_days(client: httpx.Client, own: str, end: float) -> Iterator[float]:
    """With `as_of`, which takes the slowest way: past the cache, and through the route."""
    for number in count():
        if time.monotonic() > end:
            return
        day = "latest" if number % 2 else _any_date(FIRST, DAYS)
        address = f"{own}/catalogue/{day}?as_of={_any_date(date(2100, 1, 1), 10**6)}T00:00:00Z"
        response, took = timed(client.get, address)
        response.raise_for_status()
        yield took
        time.sleep(0.01)


def _any_date(first: date, days: int) -> date:
    return first + timedelta(random.randrange(days))


def _press(port: int, crowd: Crowd, started: Event, answers: "Synchronized[int]") -> None:
    def keep_asking() -> None:
        while True:
            dates = {"early": _any_date(date(1000, 1, 1), 3000), "late": _any_date(date(2100, 1, 1), 10**6)}
            with suppress(TimeoutError):
                _fetch(port, random.choice(crowd.addresses).format(**dates), crowd.patience)
                answers.value += 1

    for _ in range(CLIENTS if crowd.addresses else 0):
        threading.Thread(target=keep_asking).start()
    started.set()


def _fetch(port: int, address: str, patience: float | None) -> None:
    """Over a bare socket, so that the clients leave the cores to the server."""
    with socket.create_connection(("127.0.0.1", port), patience) as connection:
        connection.sendall(f"GET {address} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
        if not (head := connection.recv(2**10)).startswith(b"HTTP/1.1 200"):
            raise RuntimeError(address, head)
        buffer = bytearray(2**20)
        while connection.recv_into(buffer):
            pass


def _api(client: httpx.Client) -> psutil.Process:
    port = str(client.base_url.port)
    return next(child for child in psutil.Process().children() if port in child.cmdline())


def _peaks(api: psutil.Process, end: float) -> list[float]:
    """Of the API's process, and of it with its helpers. The worker's slots are its children too."""
    seen = []
    while time.monotonic() < end:
        with suppress(psutil.Error):
            helpers = [child for child in api.children() if "anyio.to_process" in child.cmdline()]
            own, *others = (process.memory_full_info().pss / 1e6 for process in (api, *helpers))
            seen.append((own, own + sum(others)))
        time.sleep(0.2)
    return np.max(seen, axis=0).tolist()


def _pushes(client: httpx.Client, own: str) -> Iterator[tuple[str, float]]:
    def push() -> float:
        return timed(job, client, f"{own}/assignments", {"paths": ["today.nc"], "publish": "final"})[1]

    push()
    yield "Nothing", push()
    costly = client.post("/datasets", json={"paths": ["small.nc"], "resolution": 0.025}).raise_for_status()
    yield "A 400 kB file at `resolution: 0.025`", push()
    client.delete(f"/datasets/{costly.json()['id']}").raise_for_status()
    client.post(f"{own}/forecasts", json={"paths": ["runs.nc"], "system": "again"}).raise_for_status()
    yield "1,000 runs on a small grid", push()
