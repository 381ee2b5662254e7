"""Each method, and the whole China study, beside the shortcut and the direct way."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from benchmarks import direct, product, shortcut
from benchmarks.exact import Exact
from benchmarks.measure import alone, table
from benchmarks.record import Record

_WORK = {"kmeans": "k-means, 100 runs", "ward": "Ward", "som": "SOM, 100 runs", "pct": "PCT, both rotations"}


def run(record: Record) -> None:
    size = record.mapped().values.nbytes
    ours = {name: alone(product.fit, record, methods) for name, methods in product.METHODS.items()}
    bare = alone(product.study, record, {"preset": "method_comparison", "stability": None})
    whole = alone(product.study, record, {"preset": "method_comparison"})
    (theirs, seconds), their_peak = alone(_shortcut, record)
    values = record.mapped().values
    slow = direct.extrapolated(np.array(values))

    works = [(_WORK[name], name, found) for name, found in ours.items()]
    works.insert(1, ("The same, against faiss", "faiss", ours["kmeans"]))
    works += [
        ("`method_comparison` without stability", "study", bare),
        ("The same with stability", "study", whole),
    ]
    table(
        f"{record}. Seconds; the direct ones are extrapolated, and the shortcut's study has no stability. "
        f"The shortcut's peak is {their_peak / size:.2f} fields.",
        ["Work", "Direct", "Shortcut", "ctc", "Ratio", "Peak memory, in fields"],
        (
            (work, slow.get(name, ""), seconds[name], took, f"{seconds[name] / took:.1f}x", peak / size)
            for work, name, ((_, took), peak) in works
        ),
    )
    exact = Exact(values)
    labels = {name: found[0][0] for name, found in ours.items()}
    table("Against float64 on the full field.", ["Check", "Shortcut", "ctc"], _quality(exact, theirs, labels))
    errors = [
        abs(value - getattr(m, name)) for row, m in bare[0][0] for name, value in exact.metrics(row).items()
    ]
    print(f"\nThe study's largest error in EV, EDR, PCR or silhouette: {max(errors):.1e}")


def _shortcut(record: Record) -> tuple[dict[str, list[np.ndarray]], dict[str, float]]:
    return shortcut.everything(record.in_memory().values)


def _quality(exact: Exact, *sides: dict[str, list[np.ndarray]]) -> Iterator[list[str]]:
    tree, (varimax, oblimin) = exact.ward(), exact.pct()
    checks = {
        "k-means: EV": lambda side: f"{exact.ev(side['kmeans'][0]):.5f}",
        "k-means: days nearer to another centroid": lambda side: exact.misplaced(side["kmeans"][0]),
        "The same of faiss": lambda side: (
            f"{exact.ev(side['faiss'][0]):.5f}; {exact.misplaced(side['faiss'][0])}"
            if "faiss" in side
            else ""
        ),
        "SOM: EV": lambda side: f"{exact.ev(side['som'][0]):.5f}",
        "Ward: adjusted Rand index with SciPy's": lambda side: (
            f"{adjusted_rand_score(tree, side['ward'][0]):.4f}"
        ),
        "Ward: days that differ": lambda side: _differing(tree, side["ward"][0]),
        "PCT varimax: days that differ": lambda side: _differing(varimax, side["pct"][0]),
        "PCT oblimin: days that differ": lambda side: _differing(oblimin, side["pct"][1]),
    }
    for name, check in checks.items():
        yield [name, *(str(check(side)) for side in sides)]


def _differing(first: np.ndarray, second: np.ndarray) -> int:
    counts = contingency_matrix(first, second)
    return len(first) - counts[linear_sum_assignment(counts, maximize=True)].sum()
