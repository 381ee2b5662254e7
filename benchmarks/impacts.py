"""Impacts and significance maps through each interface, beside plain NumPy."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import stats

import ctc_engine as ctc
from benchmarks.measure import quickest, table, timed
from benchmarks.record import Record
from benchmarks.server import job, serving
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.preprocessing.annual_cycle import terms

_K = 9
_METHOD = {"k": _K, "restarts": 2}
_SELECTION = {"coarsen": 3}


def run(small: Record, medium: Record, large: Record) -> None:
    title = (
        "Seconds. Python and the script have the field in memory; a command starts up and reads its files."
    )
    header = ["Record", "Work", "Script", "Python", "HTTP", "Command"]
    table(title, header, (row for record in (small, medium) for row in _rows(record)))

    field = large.in_memory()
    fitted = ctc.fit(field, "kmeans", selection=_SELECTION, **_METHOD)
    one_pass = quickest(lambda: field.values.mean(axis=0, dtype=float))[1]
    ours = quickest(lambda: fitted.composites(field), 2)[1]
    script = timed(plain_map, field, fitted.catalogue.type.to_numpy(int) - 1)[1]
    header = ["NumPy's mean map", "Script", "ctc", "In passes", "Impacts at every point"]
    row = [one_pass, script, ours, ours / one_pass, timed(lambda: fitted.impact(field, by="point"))[1]]
    table(f"A significance map of {large}. Seconds.", header, [row])


def _rows(record: Record) -> Iterator[list[object]]:
    field = record.in_memory()
    fitted = ctc.fit(field, "kmeans", selection=_SELECTION, **_METHOD)
    types = fitted.catalogue.type.to_numpy(int) - 1
    with serving(record.folder) as client, TemporaryDirectory(dir=record.folder) as scratch:
        fitted.save(model := Path(scratch, "model.nc"))
        dataset = job(client, "/datasets", {"paths": ["files/*.nc"]})["id"]
        spec = {"dataset": dataset, "method": {"name": "kmeans", **_METHOD}, "selection": _SELECTION}
        own = f"/classifications/{job(client, '/classifications', spec)['id']}"
        time.sleep(3)  # Until the service has warmed up.
        files = [source.path for source in record.sources]
        command = [Path(sys.executable).with_name("ctc"), "impact", model, *files, "--no-report"]
        for by, work in ("mean", "Impact on a box"), ("point", "Impacts at every point"):
            line = [*command, "--by", by, "--out", Path(scratch, by)]
            yield [
                record,
                work,
                quickest(partial(plain_impact, field, types, by), 2)[1],
                quickest(partial(fitted.impact, field, by=by), 2)[1],
                timed(job, client, f"{own}/impacts", {"dataset": dataset, "by": by})[1],
                timed(partial(subprocess.run, line, check=True, capture_output=True))[1],
            ]
        yield [
            record,
            "Significance map",
            quickest(partial(plain_map, field, types), 2)[1],
            quickest(partial(fitted.composites, field), 2)[1],
            timed(job, client, f"{own}/composites", {"dataset": dataset})[1],
            "",
        ]


def plain_map(field: Field, types: np.ndarray) -> tuple[np.ndarray, ...]:
    """Anomaly, spread, and a t test of yearly sums, in float32. It allows for no gaps."""
    anomalies, years = _anomalies(field, field.values), _years(field)
    sums, days = _by_year(anomalies, years, types)
    total = days.sum(axis=0)
    mean, squares = (
        sums.sum(axis=0) / total,
        np.eye(_K, dtype="f4")[types].T @ np.square(anomalies, anomalies),
    )
    error = np.sqrt(np.square(sums - days * mean).sum(axis=0)) / total
    p = 2 * stats.t.sf(np.abs(mean) / error, len(sums) - 1)
    return mean, np.sqrt(squares / total - mean**2), stats.false_discovery_control(p, axis=1) < 0.05


def plain_impact(field: Field, types: np.ndarray, by: str) -> list[np.ndarray]:
    """Anomalies and risk ratios with bootstrap intervals, the shuffled test, and the Brier score."""
    area = (field.grid.area / field.grid.area.sum()).astype("f4")
    values = field.values if by == "point" else (field.values @ area)[:, None]
    years, months, rng = _years(field), dates.months(field.dates), np.random.default_rng(0)
    count, slots = years.max() + 1, (months - 1) * 31 + field.dates % 100 - 1
    draws = rng.multinomial(count, np.full(count, 1 / count), 999).astype("f4")
    orders = np.vstack([np.arange(count), rng.permuted(np.tile(np.arange(count), (999, 1)), axis=1)])
    pairings = np.eye(count, dtype="f4")[orders].reshape(1000, -1)
    members = np.zeros((_K, count, 372), "f4")
    members[types, years, slots] = 1
    found = []
    for start in range(0, values.shape[1], 1024):
        anomalies = _anomalies(field, values[:, start : start + 1024])
        limits = np.array([np.quantile(anomalies[months == month], 0.9, axis=0) for month in range(1, 13)])
        for daily in anomalies, (anomalies > limits[months - 1]).astype("f4"):
            sums, days = _by_year(daily, years, types)
            resampled = np.tensordot(draws, sums, 1) / np.tensordot(draws, days, 1).clip(1)
            found += [sums.sum(axis=0) / days.sum(axis=0), 2 * resampled.std(axis=0)]
        chance = (sums.sum(axis=0) - sums) / (days.sum(axis=0) - days).clip(1)
        by_slot = np.zeros((372, count, anomalies.shape[1]), "f4")
        by_slot[slots, years] = anomalies
        pairs = (members.reshape(-1, 372) @ by_slot.reshape(372, -1)).reshape(_K, count**2, -1)
        between = (np.square(pairings @ pairs) / days.sum(axis=0)[:, None]).sum(axis=0)
        found += [
            (between >= between[0]).mean(axis=0),
            (sums * (1 - 2 * chance) + days * chance**2).sum((0, 1)),
        ]
    return found


def _anomalies(field: Field, values: np.ndarray) -> np.ndarray:
    waves = terms(field.dates, field.calendar).astype("f4")
    cycle = waves @ (np.linalg.pinv(waves) @ values)
    return np.subtract(values, cycle, out=cycle)


def _years(field: Field) -> np.ndarray:
    years = dates.season_years(field.dates)
    return years - years[0]


def _by_year(daily: np.ndarray, years: np.ndarray, types: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cuts = np.flatnonzero(np.diff(years)) + 1
    members = np.split(np.eye(_K, dtype="f4")[types], cuts)
    sums = [own.T @ part for own, part in zip(members, np.split(daily, cuts), strict=True)]
    return np.array(sums), np.array([own.sum(axis=0) for own in members])[:, :, None]
