"""`gmm` and `patterns` beside plain NumPy and scikit-learn, on a field in memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import ctc_engine as ctc
from benchmarks.measure import quickest, table
from benchmarks.record import Record
from ctc_engine.data.field import Field

_K = 4


def run(record: Record) -> None:
    header = ["Method", "Plain script", "ctc", "Ratio", "Adjusted Rand"]
    table(f"Seconds, on {record}.", header, _rows(record.in_memory()))


def _rows(field: Field) -> Iterator[tuple[object, ...]]:
    maps = ctc.fit(field, "kmeans", k=_K, restarts=1).composites()
    pairs = {
        "gmm": (partial(_gmm, field), {"k": _K}),
        "patterns": (partial(_nearest, field, maps["anomaly"].values.reshape(_K, -1)), {"patterns": maps}),
    }
    for name, (plain, options) in pairs.items():
        theirs, their_time = quickest(plain, 2)
        ours, our_time = quickest(partial(ctc.fit, field, name, **options), 2)
        agreement = adjusted_rand_score(theirs, ours.classification.catalogue.types)
        yield f"`{name}`", their_time, our_time, f"{their_time / our_time:.1f}x", agreement


def _anomalies(field: Field) -> tuple[np.ndarray, np.ndarray]:
    roots = np.sqrt(field.grid.area / field.grid.area.sum()).astype(np.float32)
    days = field.values - field.values.mean(axis=0, dtype=np.float64).astype(np.float32)
    days *= roots
    return days, roots


def _gmm(field: Field) -> np.ndarray:
    scores = PCA(10, copy=False, svd_solver="randomized", random_state=0).fit_transform(_anomalies(field)[0])
    return GaussianMixture(_K, n_init=10, random_state=0).fit_predict(scores.astype(np.float64))


def _nearest(field: Field, maps: np.ndarray) -> np.ndarray:
    """Only the types. ctc also finds the composites, and each day's distance from its own."""
    days, roots = _anomalies(field)
    return (np.square(maps * roots).sum(axis=1) - 2 * days @ (maps * roots).T).argmin(axis=1)
