"""Thirteen methods and every metric on a record of three centuries."""

from benchmarks import product
from benchmarks.measure import alone, table
from benchmarks.record import Record
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows import memory

_METHODS = [*product.METHODS["pct"], *product.METHODS["ward"], *product.METHODS["kmeans"]]
_METHODS += [{"name": "som", "rows": 3, "cols": 4}, *product.OTHER_METHODS]


def run(record: Record) -> None:
    field, spec = record.mapped(), {"methods": _METHODS}
    (_, seconds), peak = alone(product.study, record, spec)
    specs = [member.spec for member in StudySpec.model_validate(spec).members()]
    estimate = memory.estimate(field, specs, evaluated=True) + field.values.nbytes
    table(
        f"{record}. One study of {len(_METHODS)} methods, with every metric.",
        ["Seconds", "Peak GB, with the field", "Estimated GB, with the field"],
        [(seconds, peak / 1e9, estimate / 1e9)],
    )
