"""Average and complete linkage: SciPy's trees, on the distances between all days in the full field.

Two clusters are as far apart as their days are on average, or as their two furthest days. Neither follows
from centroids, as Ward's cost does. And a tree is sensitive: an error that swaps two early merges may change
its top. So no scores stand in for the days here.
"""

from dataclasses import replace

import numpy as np
import scipy  # Its parts load on first use, and they are slow to.

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.numerics import low_rank, parallel, products
from ctc_engine.numerics.anomaly_matrix import Samples, remembered
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Linkage
from ctc_engine.text.display import counted

_SAMPLED_DAYS, _LARGE_SCALES = 256, 48
_TINY = 0.1
"""Of an even share of the days."""

misfit = to_centres


def fit(spec: Linkage, prepared: Prepared, seed: int) -> Fit:
    with progress.stage("", 0, 0.95):
        tree = _tree(prepared.samples, spec.name.removesuffix("_linkage"))
    labels = scipy.cluster.hierarchy.fcluster(tree, spec.k, "maxclust").astype(np.int64) - 1
    sizes = np.bincount(labels)
    return Fit({"centres": prepared.samples.centroids(labels, len(sizes))}, labels, notes=_on_sizes(sizes))


def _on_sizes(sizes: np.ndarray) -> tuple[str, ...]:
    if not len(tiny := sizes[sizes < _TINY * sizes.mean()]):
        return ()
    return (
        f"The types are very uneven: the largest holds {sizes.max() / sizes.sum():.0%} of the days, and "
        f"{len(tiny)} of the {len(sizes)} {'hold' if len(tiny) > 1 else 'holds'} at most "
        f"{counted(int(tiny.max()), 'day')}. This linkage sets rare days apart before it divides the "
        "common ones. For types of more even size, use ward or kmeans.",
    )


@remembered
def _tree(samples: Samples, criterion: str) -> np.ndarray:
    with progress.stage("", 0, 0.9):
        distances = _distances(samples)
    return scipy.cluster.hierarchy.linkage(distances, criterion)


def _distances(samples: Samples) -> np.ndarray:
    """In the order of `pdist`. The large scales are multiplied in float64, and only the rest in float32."""
    days = len(samples)
    axes = low_rank.principal_axes(samples.dense(low_rank.spread_days(days, _SAMPLED_DAYS)), _LARGE_SCALES)[1]
    large, whole = samples.project(axes)
    held = np.square(large).sum(axis=1)
    layers = [layer.less_terms(large, axes[:, points]) for layer, _, points in samples.strips(samples.points)]
    rest = products.multiplied(replace(samples, layers=tuple(layers)), whole - held)
    # With the table's own diagonal, its rounding cancels between days that are alike.
    squares, distances = held + rest.diagonal, np.empty(days * (days - 1) // 2)

    def measure(rows: slice) -> None:
        later = slice(rows.start, days)
        tile = (
            squares[rows, None] + squares[later] - 2 * (large[rows] @ large[later].T + rest.tile(rows, later))
        )
        for row, day in enumerate(range(days)[rows]):
            first = day * (2 * days - day - 1) // 2
            np.sqrt(tile[row, row + 1 :].clip(0), out=distances[first : first + days - day - 1])

    parallel.each(measure, parallel.blocks(days, 64))
    return distances
