"""Each feature through each interface, from files to a finished answer."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain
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
_GROUPS = {"First": [1, 4], "Second": [2, 3]}
Work = Callable[[], Any] | None
Features = Iterator[tuple[str, Work, Work, Work]]


def run(*records: Record) -> None:
    for record in records:
        title = f"{record}. Seconds; a command's include its start-up, and all the steps that it needs."
        table(title, ["Feature", "Python", "HTTP", "Command"], alone(_rows, record)[0])


def _rows(record: Record) -> list[list[object]]:
    warm_up()
    for source in record.sources:
        source.path.read_bytes()  # So that no interface pays for the disk alone.
    with serving(record.folder) as client, TemporaryDirectory(dir=record.folder) as scratch:
        ways = _Ways([source.path for source in record.sources], client, Path(scratch))
        job(client, "/datasets", {"paths": [f"files/{ways.files[0].name}"]})
        time.sleep(4)  # Until the service has warmed up.
        return [
            [feature, *(timed(work)[1] if work else "" for work in works)]
            for feature, *works in chain(_fitting(ways), _questions(ways), _drawing(ways), _daily(ways))
        ]


class _Ways:
    """Each gives work to be timed. What it makes is kept for later features, by name or by path."""

    def __init__(self, files: list[Path], client: httpx.Client, scratch: Path) -> None:
        self.files, self.client, self.scratch = files, client, scratch
        self.model, self.made = scratch / "model.nc", dict[str, Any]()

    @property
    def dataset(self) -> str:
        return self.made["/datasets"]["id"]

    @property
    def own(self) -> str:
        return f"/classifications/{self.made['/classifications']['id']}"

    def keep(self, name: str, work: Callable[..., Any], *args: Any, **options: Any) -> Work:
        return lambda: self.made.setdefault(name, work(*args, **options))

    def post(self, path: str, **body: Any) -> Work:
        return self.keep(path, job, self.client, path, body)

    def get(self, path: str) -> Work:
        return lambda: self.client.get(path).raise_for_status()

    def command(self, *words: object) -> Work:
        line = [str(Path(sys.executable).with_name("ctc")), *map(str, words)]
        return lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL)

    def writing(self, name: str, *words: object) -> Work:
        return self.command(name, *words, "--out", self.scratch / name)


def _fitting(ways: _Ways) -> Features:
    files, keep, post, writing = ways.files, ways.keep, ways.post, ways.writing
    reading = keep("field", ctc.read, files), post("/datasets", paths=["files/*.nc"])
    yield "Read", *reading, ways.command("inspect", *files)
    field, dataset = ways.made["field"], ways.dataset
    for feature, method in {
        "k-means, k = 9": {"name": "kmeans", "k": 9},
        "Lityński": {"name": "litynski", "k": 27},
        "Kruizinga": {"name": "kruizinga", "k": 27},
        "Complete linkage": {"name": "complete_linkage", "k": 9},
    }.items():
        yield (
            feature,
            keep("fitted", ctc.fit, field, method["name"], k=method["k"]),
            post("/classifications", dataset=dataset, method=method),
            writing("classify", *files, "--method", method["name"], "-k", method["k"], "--no-report"),
        )
    (fitted := ways.made["fitted"]).save(ways.model)
    yield (
        "Year-round regimes",
        keep("", ctc.fit, field, preset="year_round_regimes"),
        post("/classifications", dataset=dataset, preset="year_round_regimes"),
        writing("classify", *files, "--preset", "year_round_regimes", "--no-report"),
    )
    groups = [f"--group={name}={','.join(map(str, types))}" for name, types in _GROUPS.items()]
    yield (
        "Merge",
        keep("", fitted.merge, _GROUPS),
        post(f"{ways.own}/merges", merge=_GROUPS),
        writing("merge", ways.model, *files, *groups, "--no-report"),
    )
    yield (
        "Lamb types at every point",
        keep("", ctc.lamb_grid, field, ways.scratch / "lamb.nc"),
        post("/lamb_grids", dataset=dataset),
        writing("lamb-grid", *files, "--no-maps"),
    )
    yield (
        "Evaluate",
        keep("", ctc.evaluate, fitted),
        post("/evaluations", classifications=[ways.made["/classifications"]["id"]]),
        writing("evaluate", ways.model, *files, "--no-report"),
    )
    yield (
        "A study of three methods",
        keep("study", ctc.run_study, field, methods=_STUDY),
        post("/studies", dataset=dataset, methods=_STUDY),
        writing("study", *files, "--set", f"methods={json.dumps(_STUDY)}", "--no-report"),
    )


def _questions(ways: _Ways) -> Features:
    """The record stands for the weather and for a climate model too."""
    files, keep, post, writing = ways.files, ways.keep, ways.post, ways.writing
    fitted, field, own = ways.made["fitted"], ways.made["field"], ways.own
    composites = keep("", fitted.composites, field), post(f"{own}/composites", dataset=ways.dataset)
    yield "Composite a dataset", *composites, None
    for feature, by in ("Impact on a box", "mean"), ("Impacts at every point", "point"):
        yield (
            feature,
            keep("", fitted.impact, field, by=by),
            post(f"{own}/impacts", dataset=ways.dataset, by=by),
            writing("impact", ways.model, *files, "--by", by, "--no-report"),
        )
    yield "Trends", fitted.trends, ways.get(f"{own}/trends"), writing("trends", ways.model, "--no-report")
    yield (
        "A climate model, from its files",
        keep("", fitted.project, {"model": files}),
        post(f"{own}/projections", datasets={"model": {"paths": ["files/*.nc"]}}),
        writing("project", ways.model, f"{files[0].parent}/*.nc", "--no-report"),
    )


def _drawing(ways: _Ways) -> Features:
    fitted, get, report = ways.made["fitted"], ways.get, ways.scratch / "report.html"
    yield (
        "A report, the first that is drawn",
        ways.keep("", fitted.report, report),
        get(f"{ways.own}/report"),
        ways.writing("classify", *ways.files, "-k", 9),
    )
    yield (
        "A study's report",
        ways.keep("", ways.made["study"].report, report),
        get(f"/studies/{ways.made['/studies']['id']}/report"),
        ways.writing("study", *ways.files, "--set", f"methods={json.dumps(_STUDY)}"),
    )
    yield (
        "The composites as a picture",
        lambda: fitted.plot().savefig(ways.scratch / "types.png"),
        get(f"{ways.own}/plots/composites.png"),
        ways.command("plot", "composites", ways.model, "--out", ways.scratch / "plot.png"),
    )
    yield (
        "A day's own map",
        lambda: fitted.plot_day("2020-01-15").savefig(ways.scratch / "day.png"),
        get(f"{ways.own}/catalogue/2020-01-15/map.png"),
        None,
    )
    csv = get(f"{ways.own}/catalogue?format=csv")
    yield "The catalogue as CSV", lambda: fitted.catalogue.to_csv(), csv, None
    yield "A classification's page", None, get(str(ways.client.base_url.join(ways.own))), None


def _daily(ways: _Ways) -> Features:
    fitted, keep, own, scratch = ways.made["fitted"], ways.keep, ways.own, ways.scratch
    days = xr.load_dataarray(ways.files[-1])[:15].rename(valid_time="time")
    days.assign_coords(time=xr.date_range("2024-01-01", periods=15))[:1].to_netcdf(day := scratch / "day.nc")
    # The run starts within the record, which so verifies it.
    run = days.rename(time="valid_time").expand_dims(number=range(21))
    run.assign_coords(forecast_reference_time=days.time.values[0]).to_netcdf(ensemble := scratch / "run.nc")
    push = "--to", ways.made["/classifications"]["id"], "--url", ways.client.base_url.join("/")
    yield (
        "Type a day (published, but in Python)",
        keep("", fitted.assign, day),
        ways.post(f"{own}/assignments", paths=[f"{scratch.name}/day.nc"], publish="final"),
        ways.command("push", day, "--as", "final", *push),
    )
    yield (
        "A forecast of 21 members by 15 days",
        keep("forecast", fitted.forecast, ensemble),
        ways.post(f"{own}/forecasts", paths=[f"{scratch.name}/run.nc"]),
        ways.command("push", ensemble, "--as", "forecast", *push),
    )
    for feature, name, path in ("Its outlook", "outlook", "outlook"), ("Its skill", "verify", "verification"):
        local = keep("", getattr(fitted, name), ways.made["forecast"])
        yield feature, local, ways.get(f"{own}/{path}"), ways.command(name, ways.model, ensemble)
