"""Each feature through each interface, from files to a finished answer."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import xarray as xr

import ctc_engine as ctc
from benchmarks.measure import alone, table, timed
from benchmarks.record import Record
from benchmarks.server import job, serving
from ctc_engine.workflows.warm import warm_up

_STUDY = [{"name": "ward", "k": 8}, {"name": "pct", "k": 8}, {"name": "som", "rows": 2, "cols": 4}]
Work = Callable[[], Any] | None


def run(*records: Record) -> None:
    for record in records:
        title = f"{record}. Seconds; a command's include its start-up, and all the steps that it needs."
        table(title, ["Feature", "Python", "HTTP", "Command"], alone(_rows, record)[0])


def _rows(record: Record) -> list[list[object]]:
    warm_up()
    for source in record.sources:
        source.path.read_bytes()  # So that no interface pays for the disk alone.
    with serving(record.folder) as client, TemporaryDirectory(dir=record.folder) as scratch:
        return [
            [feature, *(timed(work)[1] if work else "" for work in works)]
            for feature, *works in _features(record, client, Path(scratch))
        ]


def _features(record: Record, client: httpx.Client, scratch: Path) -> Iterator[tuple[str, Work, Work, Work]]:
    files, made = [source.path for source in record.sources], dict[str, Any]()

    def keep(name: str, work: Callable[..., Any], *args: Any, **options: Any) -> Work:
        return lambda: made.update({name: work(*args, **options)})

    def post(path: str, **body: Any) -> Work:
        return keep(path, job, client, path, body)

    def get(path: str) -> Work:
        return lambda: client.get(path).raise_for_status()

    def command(*words: object) -> Work:
        line = [str(Path(sys.executable).with_name("ctc")), *map(str, words)]
        return lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL)

    job(client, "/datasets", {"paths": [f"files/{files[0].name}"]})
    time.sleep(4)  # Until the service has warmed up.
    yield (
        "Read",
        keep("field", ctc.read, files),
        post("/datasets", paths=["files/*.nc"]),
        command("inspect", *files),
    )
    field, dataset, local = made["field"], made["/datasets"]["id"], [*files, "--out", scratch / "out"]
    methods = "--set", f"methods={json.dumps(_STUDY)}"
    yield (
        "k-means, k = 9",
        keep("fitted", ctc.fit, field, "kmeans", k=9),
        post("/classifications", dataset=dataset, method={"name": "kmeans", "k": 9}),
        command("classify", *local, "-k", 9, "--no-report"),
    )
    fitted, id = made["fitted"], made["/classifications"]["id"]
    own, push = f"/classifications/{id}", ["--to", id, "--url", str(client.base_url).removesuffix("/v1/")]
    yield "Evaluate", keep("", ctc.evaluate, fitted), post("/evaluations", classifications=[id]), None
    yield (
        "A study of three methods",
        keep("study", ctc.run_study, field, methods=_STUDY),
        post("/studies", dataset=dataset, methods=_STUDY),
        command("study", *local, *methods, "--no-report"),
    )
    yield (
        "Composite a dataset",
        keep("", fitted.composites, field),
        post(f"{own}/composites", dataset=dataset),
        None,
    )
    yield (
        "A report, the first that is drawn",
        keep("", fitted.report, scratch / "report.html"),
        get(f"{own}/report"),
        command("classify", *local, "-k", 9),
    )
    yield (
        "A study's report",
        keep("", made["study"].report, scratch / "report.html"),
        get(f"/studies/{made['/studies']['id']}/report"),
        command("study", *local, *methods),
    )
    yield (
        "The composites as a picture",
        lambda: fitted.plot().savefig(scratch / "types.png"),
        get(f"{own}/plots/composites.png"),
        None,
    )
    yield "The catalogue as CSV", lambda: fitted.catalogue.to_csv(), get(f"{own}/catalogue?format=csv"), None

    days = xr.load_dataarray(files[-1])[:15].rename(valid_time="time")
    days = days.assign_coords(time=xr.date_range("2024-01-01", periods=15))
    days[:1].to_netcdf(day := scratch / "day.nc")
    run = days.rename(time="valid_time").expand_dims(number=range(21))
    run.assign_coords(forecast_reference_time=days.time.values[0]).to_netcdf(ensemble := scratch / "run.nc")
    yield (
        "Type and publish a day",
        keep("", fitted.assign, day),
        post(f"{own}/assignments", paths=[f"{scratch.name}/day.nc"], publish="final"),
        command("push", day, "--as", "final", *push),
    )
    yield (
        "Forecast, 21 members by 15 days",
        keep("", fitted.forecast, ensemble),
        post(f"{own}/forecasts", paths=[f"{scratch.name}/run.nc"]),
        command("push", ensemble, "--as", "forecast", *push),
    )
