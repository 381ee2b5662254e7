"""k-means at equal restarts, and SANDRA, beside scikit-learn on real files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import table, timed
from benchmarks.shortcut import best_kmeans
from ctc_engine.classification.classify import classify
from ctc_engine.readers import Source, read
from ctc_engine.specs.classification import ClassificationSpec, Preprocessing
from ctc_engine.specs.methods import Kmeans, Sandra
from ctc_engine.workflows.warm import warm_up


def run(files: list[Path]) -> None:
    warm_up()
    header = ["File", "Method", "k", "scikit-learn", "ctc", "Ratio", "ctc's EV less scikit-learn's"]
    table(
        "Against scikit-learn's k-means with 100 restarts. Seconds.",
        header,
        (row for path in files for row in _rows(path)),
    )


def _rows(path: Path) -> Iterator[tuple[object, ...]]:
    field = read([Source(path, path.name)])
    total = np.var(field.values, axis=0, dtype=np.float64).sum() * len(field.values)
    for method in Kmeans(k=4), Kmeans(k=12), Kmeans(k=30), Sandra(k=27):
        spec = ClassificationSpec(
            method=method, preprocessing=Preprocessing(area_weight=False, anomaly="mean")
        )
        ours, our_time = timed(partial(classify, field, spec))
        theirs, their_time = timed(best_kmeans, field.values, method.k)
        gain = ours.summary.ev - (1 - theirs.inertia_ / total)
        yield (
            path.stem,
            method.name,
            method.k,
            their_time,
            our_time,
            f"{their_time / our_time:.1f}x",
            f"{gain:+.5f}",
        )
