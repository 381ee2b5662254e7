"""The internal metrics of catalogues on one prepared field: for the year, each season and each restart."""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.data import dates
from ctc_engine.evaluation import pairs
from ctc_engine.evaluation.variance import variance_metrics
from ctc_engine.numerics import correlations, low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import plain
from ctc_engine.numerics.kernels import weighted_sums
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
        factors = correlations.factors(samples)

    def pairwise(days: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
        return pairs.distance_metrics(samples, days, labels) | {"pcr": pairs.pcr(factors, days, labels)}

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
            _runs(samples, rows, year, slice(end - len(rows), end)) if len(rows) else None,
        )
        for row, (rows, end) in enumerate(zip(restarts, ends, strict=True))
    ]


def _metrics(found: dict[str, np.ndarray], row: int, days: int) -> Metrics:
    return Metrics(days=days, **{name: plain(values[row]) for name, values in found.items()})


def _runs(samples: Samples, labels: np.ndarray, year: dict[str, np.ndarray], rows: slice) -> Runs:
    scores, squares = low_rank.holding(samples, low_rank.NEARLY_ALL)

    def ev(row: np.ndarray) -> float:
        sums = weighted_sums(scores, np.arange(len(row)), np.eye(row.max() + 1)[row])
        return np.square(sums).sum(axis=1) @ (1 / np.bincount(row).clip(1)) / squares.sum()

    def spread(values: np.ndarray) -> Spread:
        return Spread(mean=values.mean(), sd=values.std(ddof=int(len(values) > 1)), values=values.tolist())

    return Runs(
        ev=spread(np.array(parallel.each(ev, list(labels)))),
        edr=spread(year["edr"][rows]),
        pcr=spread(year["pcr"][rows]) if np.isfinite(year["pcr"][rows]).all() else None,
    )
