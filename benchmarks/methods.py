"""Each further method beside Ward, on a real file and on the large record."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ctc_engine as ctc
from benchmarks import product
from benchmarks.measure import table, timed
from benchmarks.record import Record
from ctc_engine.classification.classify import classify
from ctc_engine.data.field import Field
from ctc_engine.readers import Source, read
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.workflows.warm import warm_up

_SIZES = 12, 40, 100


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
