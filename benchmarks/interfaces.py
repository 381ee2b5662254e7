"""Each feature through each interface, from files to a finished answer."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import xarray as xr

import ctc_engine as ctc
from benchmarks.measure import table, timed
from benchmarks.record import Record
from benchmarks.server import job, serving
from ctc_engine.warm import warm_up

_STUDY = [{"name": "ward", "k": 8}, {"name": "pct", "k": 8}, {"name": "som", "rows": 2, "cols": 4}]
Work = Callable[[], Any] | None


def run(*records: Record) -> None:
    warm_up()
    for record in records:
        with serving(record.folder) as client, TemporaryDirectory(dir=record.folder) as scratch:
            rows = (
                (feature, *(timed(work)[1] if work else "" for work in works))
                for feature, *works in _features(record, client, Path(scratch))
            )
            table(
                f"{record}. Seconds; the command's include its start-up and reading.",
                ["Feature", "Python", "HTTP", "Command"],
                rows,
            )


def _features(record: Record, client: httpx.Client, scratch: Path) -> Iterator[tuple[str, Work, Work, Work]]:
    files, made = [source.path for source in record.sources], dict[str, Any]()

    def keep(name: str, work: Callable[..., Any], *args: Any, **options: Any) -> Work:
        return lambda: made.update({name: work(*args, **options)})

    def post(path: str, **body: Any) -> Work:
        return keep(path, job, client, path, body)

    def command(*words: object) -> Work:
        line = [str(Path(sys.executable).with_name("ctc")), *map(str, words)]
        return lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL)

    job(client, "/datasets", {"paths": [f"files/{files[0].name}"]})  # Until the workers are up.
    yield (
        "Read",
        keep("field", ctc.read, files),
        post("/datasets", paths=["files/*.nc"]),
        command("inspect", *files),
    )
    field, dataset, local = made["field"], made["/datasets"]["id"], [*files, "--out", scratch, "--no-report"]
    yield (
        "k-means, k = 9",
        keep("fitted", ctc.fit, field, "kmeans", k=9),
        post("/classifications", dataset=dataset, method={"name": "kmeans", "k": 9}),
        command("classify", *local, "-k", 9),
    )
    fitted, id = made["fitted"], made["/classifications"]["id"]
    own, push = f"/classifications/{id}", ["--to", id, "--url", str(client.base_url).removesuffix("/v1/")]
    yield "Evaluate", keep("", ctc.evaluate, fitted), post("/evaluations", classifications=[id]), None
    yield (
        "A study of three methods",
        keep("", ctc.run_study, field, methods=_STUDY),
        post("/studies", dataset=dataset, methods=_STUDY),
        command("study", *local, "--set", "methods=" + str(_STUDY).replace("'", '"')),
    )
    yield (
        "Composite a dataset",
        keep("", fitted.composites, field),
        post(f"{own}/composites", dataset=dataset),
        None,
    )
    yield (
        "Report",
        keep("", fitted.report, scratch / "report.html"),
        lambda: client.get(f"{own}/report").raise_for_status(),
        None,
    )

    days = xr.load_dataarray(files[-1])[:15].rename(valid_time="time")
    days = days.assign_coords(time=xr.date_range("2030-01-01", periods=15))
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
