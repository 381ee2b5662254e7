"""Whether k-means finds the same types from any start, more than it does in red noise (Michelangeli 1995)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine.methods.clustering.kmeans import single_run
from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples

SURROGATES = 40
_RUNS, _MOST_DAYS, _SHARE = 10, 3000, 0.9


class Evidence(NamedTuple):
    """Each is by k. The first row is the data's, and the rest are the surrogates'."""

    classifiability: np.ndarray
    ev: np.ndarray
    dip: np.ndarray
    """The data's alone."""


def leading_scores(samples: Samples) -> np.ndarray:
    """Uncorrelated scores that hold 90% of the variance, on at most 3,000 evenly spread days."""
    days = low_rank.spread_days(len(samples), _MOST_DAYS)
    scores = low_rank.holding(samples, _SHARE).scores[days].astype(np.float64)
    scores -= scores.mean(axis=0)
    return scores @ low_rank.principal_axes(scores, 64)[1].T


def against_red_noise(scores: np.ndarray, sizes: list[int], seed: int) -> Evidence:
    def measure(number: int) -> list[tuple[float, float, np.ndarray]]:
        record = red_noise(scores, np.random.default_rng([seed, number])) if number else scores
        return [_reproduced(record, k, [seed, number]) for k in sizes]

    records = parallel.each(measure, range(SURROGATES + 1))
    alike, ev = np.moveaxis(np.array([[found[:2] for found in record] for record in records]), -1, 0)
    return Evidence(alike, ev, np.array([dip(scores, labels) for *_, labels in records[0]]))


def red_noise(scores: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Independent AR(1) series with the variance and lag-one correlation of each column."""
    memory = (scores[1:] * scores[:-1]).sum(axis=0) / np.square(scores).sum(axis=0)
    shocks = random.standard_normal(scores.shape[::-1])
    shocks[:, 0] /= np.sqrt(1 - memory**2)
    series = np.column_stack(
        [scipy.signal.lfilter([1], [1, -r], row) for r, row in zip(memory, shocks, strict=True)]
    )
    return (series - series.mean(axis=0)) / series.std(axis=0) * scores.std(axis=0)


def index(centroids: np.ndarray) -> float:
    """Runs by types by scores. Each centroid takes its best match in another run, and the worst counts."""
    units = centroids / np.linalg.norm(centroids, axis=2, keepdims=True).clip(1e-300)
    worst = (units[:, None] @ units.swapaxes(1, 2)).max(axis=3).min(axis=2)
    return float(worst[~np.eye(len(units), dtype=bool)].mean())


def dip(scores: np.ndarray, labels: np.ndarray) -> float:
    """How much rarer days are midway between two types than at the emptier centre, for the least parted pair.

    Days are counted along Fisher's discriminant, in three windows of half the centres' distance. The
    difference is in standard errors of such counts. A single cloud has no dip, however skewed it is.
    """
    types = [scores[labels == label] for label in np.unique(labels)]
    departures = np.vstack([days - days.mean(axis=0) for days in types])
    precision = np.linalg.pinv(departures.T @ departures, hermitian=True)

    def between(first: np.ndarray, second: np.ndarray) -> float:
        start, line = first.mean(axis=0), second.mean(axis=0) - first.mean(axis=0)
        axis = precision @ line
        along = (np.vstack([first, second]) - start) @ axis / (line @ axis or 1)
        one, middle, other = (np.count_nonzero(np.abs(along - at) < 0.25) for at in (0, 0.5, 1))
        return (min(one, other) - middle) / np.sqrt(min(one, other) + middle or 1)

    return min((between(*pair) for pair in combinations(types, 2)), default=0)


def _reproduced(record: np.ndarray, k: int, seed: list[int]) -> tuple[float, float, np.ndarray]:
    """The runs' classifiability, and the best one's explained variance and labels."""
    short = record.astype(np.float32)
    runs = [single_run(short, k, [*seed, k, run], "kmeans++") for run in range(_RUNS)]
    centroids = np.array([np.eye(k)[labels].T @ record for labels, _ in runs])
    best, between = max(runs, key=lambda run: run[1])
    return index(centroids), between / np.square(record).sum(), best
