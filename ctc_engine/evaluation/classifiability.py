"""Whether k-means finds the same types from any start, more than it does in red noise (Michelangeli 1995)."""

from itertools import permutations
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


def leading_scores(samples: Samples) -> np.ndarray:
    """Uncorrelated scores that hold 90% of the variance, on at most 3,000 evenly spread days."""
    days = low_rank.spread_days(len(samples), _MOST_DAYS)
    scores = low_rank.holding(samples, _SHARE).scores[days].astype(np.float64)
    scores -= scores.mean(axis=0)
    return scores @ low_rank.principal_axes(scores, 64)[1].T


def against_red_noise(scores: np.ndarray, sizes: list[int], seed: int) -> Evidence:
    def measure(number: int) -> list[tuple[float, float]]:
        record = red_noise(scores, np.random.default_rng([seed, number])) if number else scores
        return [_reproduced(record, k, [seed, number]) for k in sizes]

    return Evidence(*np.moveaxis(np.array(parallel.each(measure, range(SURROGATES + 1))), -1, 0))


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
    return float(np.mean([(first @ second.T).max(axis=1).min() for first, second in permutations(units, 2)]))


def _reproduced(record: np.ndarray, k: int, seed: list[int]) -> tuple[float, float]:
    short = record.astype(np.float32)
    runs = [single_run(short, k, [*seed, k, run], "kmeans++") for run in range(_RUNS)]
    centroids = np.array([np.eye(k)[labels].T @ record for labels, _ in runs])
    return index(centroids), max(between for _, between in runs) / np.square(record).sum()
