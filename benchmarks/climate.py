"""Trends and climate models through each interface, beside a plain script."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import netCDF4
import numpy as np
import pandas as pd
from scipy import stats

import ctc_engine as ctc
from benchmarks.measure import quickest, table, timed
from benchmarks.record import Record
from benchmarks.server import job, serving

_K, _MODELS = 9, 2
_PERIODS = [{"end": "2015-12-31"}, {"start": "2016-01-01"}]


def run(*records: Record) -> None:
    for record in records:
        title = f"{record}, {_K} types. Seconds, with no report; a command's include its start-up."
        table(title, ["Work", "Plain script", "Python", "HTTP", "Command"], _rows(record))


def _rows(record: Record) -> Iterator[list[object]]:
    """The record stands for each model too, so the work is that of models on the classification's grid."""
    fitted, files = ctc.fit(record.mapped(), "kmeans", k=_K, restarts=2), [one.path for one in record.sources]
    labels = [f"model{number}" for number in range(_MODELS)]
    with serving(record.folder) as client, TemporaryDirectory() as scratch:
        fitted.save(model := Path(scratch, "model.nc"))
        file = client.post("/files", content=model.read_bytes()).json()["id"]
        path = f"/classifications/{job(client, '/models', {'file': file})['id']}"

        def command(*words: object) -> float:
            line = [
                Path(sys.executable).with_name("ctc"),
                *words,
                "--no-report",
                "--out",
                Path(scratch, str(words[0])),
            ]
            return timed(partial(subprocess.run, list(map(str, line)), check=True, capture_output=True))[1]

        # Each asks for another period, so that no answer comes from the cache.
        ends = (f"{year}-12-31" for year in range(3000, 4000))
        yield [
            "Trends in frequency and persistence (ctc also tests the transitions)",
            quickest(partial(_plain_trends, fitted.catalogue.type.astype(int)))[1],
            quickest(fitted.trends)[1],
            quickest(lambda: client.get(f"{path}/trends", params={"end": next(ends)}).raise_for_status())[1],
            command("trends", model),
        ]
        options = {"own_reference": _PERIODS[0], "periods": _PERIODS}
        body = {"datasets": {label: {"paths": ["files/*.nc"]} for label in labels}, **options}
        named = [f"{record.folder}/files/*.nc label={label}" for label in labels]
        spans = ["--own-reference", ",2015-12-31", "--period", ",2015-12-31", "--period", "2016-01-01,"]
        yield [
            f"{_MODELS} models from their files: bias, composites and change",
            quickest(lambda: [_plain_model(fitted, files) for _ in labels], 2)[1],
            quickest(lambda: fitted.project(dict.fromkeys(labels, files), **options), 2)[1],
            quickest(partial(job, client, f"{path}/projections", body), 2)[1],
            command("project", model, *named, *spans),
        ]


def _plain_trends(types: pd.Series) -> list[np.ndarray]:
    when = types.index
    days = pd.DataFrame({"type": types.values, "ends": types.values != np.roll(types.values, -1), "one": 1})
    groups = [(when.month % 12 // 3 == n, when.year + (when.month == 12), 85) for n in range(4)]
    frequency, spells = [], []
    for chosen, year, least in [*groups, (when.month > 0, when.year, 350)]:
        sums = days[chosen].groupby([year[chosen], "type"]).sum().unstack(fill_value=0)
        sums = sums[sums.one.sum(axis=1) >= least]
        for found, figures in (
            (frequency, sums.one.div(sums.one.sum(axis=1), axis=0)),
            (spells, sums.one / sums.ends),
        ):
            for years, values in ((sums.index[np.isfinite(v)], v[np.isfinite(v)]) for v in figures.values.T):
                if len(values) > 5:
                    found.append([*stats.theilslopes(values, years), stats.kendalltau(years, values).pvalue])
    return [
        stats.false_discovery_control(np.nan_to_num(np.array(one)[:, -1], nan=1))
        for one in (frequency, spells)
    ]


def _plain_model(fitted: ctc.Fitted, files: list[Path]) -> list[np.ndarray]:
    years = list(map(_read, files))
    maps, year = np.concatenate(years), np.repeat(np.arange(len(years)), list(map(len, years)))
    past, composites = np.array([path.stem[-4:] <= "2015" for path in files]), fitted.composites()
    centres = composites["anomaly"].values[:, ::-1].reshape(_K, -1)
    area = np.repeat(np.cos(np.deg2rad(composites.lat.values[::-1])), composites.sizes["lon"]).astype("f4")
    first = past[year].sum()
    maps -= maps[:first].mean(axis=0)
    types = ((centres**2) @ area - maps @ (0.02 * centres * area).T).argmin(axis=1)
    members = np.eye(_K, dtype="f4")[types]
    own = members[:first].T @ maps[:first] / (100 * members[:first].sum(axis=0)[:, None])
    scores = [np.corrcoef(own, centres).diagonal(_K), np.sqrt((own - centres) ** 2 @ area / area.sum())]
    days = pd.crosstab(year, types).values
    starts = np.r_[True, np.diff(types) != 0]
    spells, rng = pd.crosstab(year[starts], types[starts]).values, np.random.default_rng(0)
    for chosen in past, ~past, past | ~past:
        draws = rng.choice(np.flatnonzero(chosen), (999, chosen.sum()))
        drawn = days[draws].sum(axis=1)
        for figure in drawn / drawn.sum(axis=1, keepdims=True), drawn / spells[draws].sum(axis=1):
            scores.append(np.percentile(figure, [2.5, 97.5], axis=0))
    return [*scores, pd.crosstab(types[:-1], types[1:]).values]


def _read(path: Path) -> np.ndarray:
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        values = file["msl"][:]
    return values.reshape(len(values), -1)
