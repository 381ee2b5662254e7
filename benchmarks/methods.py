"""Each further method beside Ward, on a real and a large record; and the classic ones beside scripts."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

import ctc_engine as ctc
from benchmarks import product, schemes
from benchmarks.measure import table, timed
from benchmarks.record import Record
from ctc_engine.classification.classify import classify
from ctc_engine.data.field import Field
from ctc_engine.readers import Source, read
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.workflows.warm import warm_up

_SIZES = 12, 40, 100
_SCRIPTS: list[tuple[dict[str, Any], dict[str, Callable[[Field], np.ndarray]]]] = [
    ({"name": "litynski"}, {"NumPy": schemes.litynski}),
    ({"name": "kruizinga"}, {"Randomised SVD": schemes.kruizinga}),
    ({"name": "pct", "k": 12, "signs": False, "kaiser": False}, {"Randomised SVD": schemes.ptt}),
    *(
        (
            {"name": f"{criterion}_linkage", "k": 12},
            {
                "Full field, float64": partial(schemes.exact_tree, criterion),
                "128 axes": partial(schemes.reduced_tree, criterion),
            },
        )
        for criterion in ("average", "complete")
    ),
]


def run(real: Path, record: Record) -> None:
    warm_up()
    rows = _rows(read([Source(real, real.name)]), record.in_memory())
    table(f"Seconds. The large record is {record}.", ["Method", real.stem, "Large", "Times Ward's"], rows)


def many_types(real: Path, record: Record) -> None:
    warm_up()
    fields = {real.stem: ctc.read(real), str(record): record.in_memory()}
    methods = [("pct", {}), ("pct", {"rotation": "oblimin"}), ("lund", {}), ("pxe", {})]
    table(
        "Seconds by the number of types.",
        ["Record", "Method", *(f"k = {k}" for k in _SIZES)],
        (
            [
                title,
                " ".join([name, *more.values()]),
                *(product.until_done(partial(ctc.fit, field, name, k=k, **more)) for k in _SIZES),
            ]
            for title, field in fields.items()
            for name, more in methods
        ),
    )


def _rows(real: Field, large: Field) -> Iterator[tuple[object, ...]]:
    ward = None
    for method in [*product.METHODS["ward"], *product.OTHER_METHODS]:
        seconds = []
        for field in real, real, large:  # The first loads the method.
            middle = {"centre": {"lat": field.grid.lat.mean(), "lon": field.grid.lon.mean()}}
            spec = ClassificationSpec.model_validate(
                {"method": method | (middle if "centre" in method else {})}
            )
            seconds.append(timed(classify, field, spec)[1])
        ward = ward or seconds[-1]
        yield f"`{method['name']}`", *seconds[1:], f"{seconds[-1] / ward:.1f}"


def classic(record: Record) -> None:
    warm_up()
    field = record.in_memory()
    table(
        f"{record}. Each side gives labels, composites and each day's distance from its own.",
        ["Method", "Script", "Its seconds", "ctc's seconds", "Ratio", "Adjusted Rand index"],
        (row for method in _SCRIPTS for row in _beside_scripts(field, *method)),
    )


def _beside_scripts(
    field: Field, method: dict[str, Any], scripts: dict[str, Callable[[Field], np.ndarray]]
) -> Iterator[tuple[object, ...]]:
    preprocessing = {"area_weight": False, "anomaly": "none" if method["name"] == "pct" else "mean"}
    spec = ClassificationSpec.model_validate({"method": method, "preprocessing": preprocessing})
    classify(field.during(field.dates[0], field.dates[99]), spec)  # It loads the method.
    found, ours = timed(classify, field, spec)
    for title, script in scripts.items():
        labels, typing = timed(script, field)
        theirs = typing + timed(schemes.described, field.values, labels)[1]
        agreement = adjusted_rand_score(labels, found.catalogue.types)
        yield f"`{method['name']}`", title, theirs, ours, f"{theirs / ours:.1f}x", f"{agreement:.4f}"
