"""How the cost of each method rises as more of a field's variance lies at small scales."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import psutil
from scipy.ndimage import laplace

import ctc_engine as ctc
from benchmarks import shortcut
from benchmarks.measure import alone, peak_bytes, table, timed
from benchmarks.product import until_done
from benchmarks.record import Record
from ctc_engine.data.field import Field
from ctc_engine.specs.dataset import Quantity
from ctc_engine.workflows.warm import warm_up

KINDS = "smooth", "0.5% noise", "2% noise", "10% noise", "wind", "rain", "only noise"
_METHODS: dict[str, dict[str, float]] = {
    "kmeans": {"k": 12},
    "ward": {"k": 12},
    "som": {"rows": 3, "cols": 4},
    "pct": {"k": 12},
    "kmedoids": {"k": 12},
    "lund": {"k": 12},
}


def run(record: Record, kinds: Sequence[str] = KINDS) -> None:
    table(
        f"{record}, made rough. Seconds for 12 types; the script is the reduction and then k-means.",
        [
            "Field",
            "faiss",
            "scikit-learn",
            *_METHODS,
            "Metrics",
            "k-means' peak beside the program, in fields",
        ],
        ([kind, *alone(_script, record, kind)[0], *alone(_product, record, kind)[0]] for kind in kinds),
    )


def _script(record: Record, kind: str) -> list[float]:
    shortcut.warm_up(values := roughened(record, kind).values)
    (scores, _), reducing = timed(shortcut.reduce, values)
    return [reducing + timed(work, scores)[1] for work in (shortcut.faiss_kmeans, shortcut.kmeans)]


def _product(record: Record, kind: str) -> list[float | str]:
    warm_up()
    program, field = psutil.Process().memory_info().rss, roughened(record, kind)
    fit = partial(ctc.fit, field, preprocessing={"anomaly": "mean", "area_weight": False})
    fitted, first = timed(partial(fit, "kmeans", k=12))
    peak = (peak_bytes() - program) / field.values.nbytes
    others = [until_done(partial(fit, name, **more)) for name, more in list(_METHODS.items())[1:]]
    return [first, *others, timed(ctc.evaluate, fitted)[1], peak]


def roughened(record: Record, kind: str) -> Field:
    """Pressure with a share of white noise; as wind, its slope; as rain, its positive curvature."""
    field, random = record.in_memory(), np.random.default_rng(0)
    maps = field.values.reshape(len(field.dates), *field.grid.shape)
    mean, spread = maps.mean(axis=0, dtype=float).astype("f4"), np.sqrt(maps[::10].var(axis=0).mean())
    for one in maps:
        if kind == "wind":
            one[:] = np.gradient(one - mean, axis=0)
        elif kind == "rain":
            one[:] = np.maximum(laplace(one - mean), 0)
        elif kind != "smooth":
            share = 1 if kind == "only noise" else float(kind.partition("%")[0]) / 100
            noise = spread * random.standard_normal(one.shape, "f4")
            one[:] = mean + np.sqrt(1 - share) * (one - mean) + np.sqrt(share) * noise
    return replace(field, quantity=Quantity(name="other", units="1"))
