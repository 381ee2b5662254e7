"""The product's side of the large cases, from a field in memory."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.measure import timed
from benchmarks.record import Record
from ctc_engine.classification.classify import classify_all
from ctc_engine.errors import InputError
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.evaluation import Metrics
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from ctc_engine.workflows.warm import warm_up

_SOM = {"name": "som", "rows": 3, "cols": 4, "restarts": 100, "learning_rate": (0.01, 0.99), "radius": (1, 3)}
METHODS: dict[str, list[dict[str, Any]]] = {
    "kmeans": [{"name": "kmeans", "k": 12}],
    "ward": [{"name": "ward", "k": 12}],
    "som": [_SOM],
    "pct": [{"name": "pct", "k": 12}, {"name": "pct", "k": 12, "rotation": "oblimin", "matrix": "pattern"}],
}
OTHER_METHODS: list[dict[str, Any]] = [
    {"name": "pct_kmeans", "k": 12},
    {"name": "som_kmeans", "rows": 4, "cols": 5, "k": 12},
    {"name": "sandra", "k": 12},
    {"name": "kmedoids", "k": 12},
    {"name": "jenkinson", "centre": {"lat": 45, "lon": 100}},
    {"name": "gwt", "k": 18},
    {"name": "lund", "k": 12},
    {"name": "kirchhofer", "k": 12},
    {"name": "pxe", "k": 12},
]


def fit(record: Record, methods: list[dict[str, Any]]) -> tuple[list[np.ndarray], float]:
    """Whole classifications, with their composites and distances; and the seconds that they took."""
    warm_up()
    unweighted = {"preprocessing": {"area_weight": False}}
    specs = [ClassificationSpec.model_validate({"method": method, **unweighted}) for method in methods]
    found, seconds = timed(classify_all, record.in_memory(), specs)
    return [one.catalogue.types - 1 for one in found], seconds


def until_done(work: Callable[[], object]) -> float | str:
    """Its seconds, marked if it ends in a refusal."""
    start = time.perf_counter()
    try:
        work()
    except InputError:
        return f"{time.perf_counter() - start:.2g}, refused"
    return time.perf_counter() - start


def study(record: Record, given: dict[str, Any]) -> tuple[list[tuple[np.ndarray, Metrics]], float]:
    warm_up()
    found, seconds = timed(run_study, record.in_memory(), StudySpec.model_validate(given))
    pairs = zip(found.classifications.values(), found.evaluation.results, strict=True)
    return [(one.catalogue.types - 1, result.metrics) for one, result in pairs], seconds
