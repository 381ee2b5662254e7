"""The internal metrics of catalogues on one prepared field: for the year, each season and each restart."""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.data import dates
from ctc_engine.evaluation import pairs
from ctc_engine.evaluation.variance import variance_metrics
from ctc_engine.numerics import correlations, parallel, products
from ctc_engine.numerics.contingency import plain
from ctc_engine.numerics.products import Products
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.evaluation import SEASONS, Metrics, Runs, Spread


class Scores(NamedTuple):
    year: Metrics
    seasons: dict[str, Metrics]
    runs: Runs | None


def score(prepared: Prepared, catalogues: list[np.ndarray], runs: list[np.ndarray | None]) -> list[Scores]:
    """Score each catalogue's labels, which count from 0, and its restarts' labels if it has them."""
    samples, labels, everyone = prepared.maps, np.array(catalogues), np.arange(len(prepared.maps))
    season = dates.seasons(prepared.dates)
    parts = {SEASONS[number]: np.flatnonzero(season == number) for number in np.unique(season)}
    restarts = [labels[:0] if rows is None else rows for rows in runs]
    with progress.stage("", 0, 0.2):
        every, factors = products.estimated(samples), correlations.factors(samples)

    def pairwise(days: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
        some = every.on(days)
        return pairs.distance_metrics(some, labels) | {"pcr": pairs.pcr(some, factors.on(days), labels)}

    with progress.stage("", 0.2, 0.45):
        year, *seasons = variance_metrics(samples, list(parts.values()), labels)
    with progress.stage("", 0.45, 0.9):
        year |= pairwise(everyone, np.vstack([labels, *restarts]))
    for found, days in zip(seasons, progress.counted(list(parts.values())), strict=True):
        found |= pairwise(days, labels[:, days])

    ends = len(labels) + np.cumsum([len(rows) for rows in restarts])
    return [
        Scores(
            _metrics(year, row, len(everyone)),
            {
                name: _metrics(found, row, len(parts[name]))
                for name, found in zip(parts, seasons, strict=True)
            },
            _runs(every, rows, year, slice(end - len(rows), end)) if len(rows) else None,
        )
        for row, (rows, end) in enumerate(zip(restarts, ends, strict=True))
    ]


def _metrics(found: dict[str, np.ndarray], row: int, days: int) -> Metrics:
    return Metrics(days=days, **{name: plain(values[row]) for name, values in found.items()})


def _runs(days: Products, labels: np.ndarray, year: dict[str, np.ndarray], rows: slice) -> Runs:
    left_out = days.squares - days.diagonal

    def ev(row: np.ndarray) -> float:
        shares = 1 / np.bincount(row)[row]
        return (days.with_own_type(row, shares).sum() + left_out @ shares) / days.squares.sum()

    def spread(values: np.ndarray) -> Spread:
        return Spread(mean=values.mean(), sd=values.std(ddof=int(len(values) > 1)), values=values.tolist())

    return Runs(
        ev=spread(np.array(parallel.each(ev, list(labels)))),
        edr=spread(year["edr"][rows]),
        pcr=spread(year["pcr"][rows]) if np.isfinite(year["pcr"][rows]).all() else None,
    )
