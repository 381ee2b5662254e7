"""Which classification each hybrid sets out to improve (China 3.7)."""

from collections.abc import Iterator

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.specs.evaluation import Result
from ctc_engine.specs.methods import AnyMethod, Kmeans, Pct, PctKmeans, Som

_PLAIN_STARTS = "random", "kmeans++"


def hybrids(
    results: list[Result], classifications: dict[str, Classification]
) -> Iterator[tuple[Result, Result]]:
    """Each hybrid with its plain method on the same days, where the evaluation has that too."""
    for hybrid in results:
        a = classifications[hybrid.classification]
        for plain in results:
            b = classifications[plain.classification]
            if a.summary.merge or b.summary.merge:
                continue
            if _improves(a.model.spec.method, b.model.spec.method) and _same_days(a, b):
                yield hybrid, plain
                break


def _improves(hybrid: AnyMethod, plain: AnyMethod) -> bool:
    if isinstance(hybrid, PctKmeans) and isinstance(plain, Pct):
        shared = {"k", "signs", "rotation", "kaiser", "matrix"}
    elif isinstance(hybrid, Kmeans | Som) and isinstance(plain, Kmeans | Som):
        if hybrid.init in _PLAIN_STARTS or plain.init not in _PLAIN_STARTS:
            return False
        shared = {"name", "k", "rows", "cols", "topology"}
    else:
        return False
    return hybrid.model_dump(include=shared) == plain.model_dump(include=shared)


def _same_days(a: Classification, b: Classification) -> bool:
    return (
        a.model.spec.preprocessing == b.model.spec.preprocessing
        and np.array_equal(a.catalogue.dates, b.catalogue.dates)
        and np.array_equal(
            a.model.preparation.main.climatology.maps, b.model.preparation.main.climatology.maps
        )
    )
