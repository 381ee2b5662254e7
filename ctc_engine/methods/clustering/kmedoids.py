"""k-medoids by FasterPAM: each type is a real day, and the sum of distances to those days is least.

References
----------
Schubert, E. and Rousseeuw, P. J. (2021). Fast and eager k-medoids clustering: O(k) runtime improvement of
    the PAM, CLARA, and CLARANS algorithms. Information Systems 101, 101804. doi:10.1016/j.is.2021.101804.
"""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, named_after, to_centres
from ctc_engine.numerics import low_rank, parallel, products
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Kmedoids

_MOST_PASSES = 100

misfit = to_centres


def fit(spec: Kmedoids, prepared: Prepared, seed: int) -> Fit:
    from kmedoids import fasterpam  # It loads scikit-learn, which is slow to.

    # The search needs a table of all distances, so a very long record is thinned evenly for it.
    samples, days = prepared.samples, low_rank.spread_days(len(prepared.samples), spec.table_days)
    with progress.stage("", 0, 0.4):
        found = products.estimated(samples)
    table, squares = np.empty((len(days), len(days)), np.float32), found.squares[days].astype(np.float32)
    found = found.on(days)

    def measure(rows: slice) -> None:
        np.sqrt(
            np.maximum(squares[rows, None] + squares - 2 * found.tile(rows, slice(None)), 0), out=table[rows]
        )

    def search(run: int) -> tuple[float, list[int]]:
        medoids = np.random.default_rng([seed, run]).choice(len(days), spec.k, replace=False)
        for _ in parallel.until_abandoned(range(_MOST_PASSES)):
            found = fasterpam(table, medoids, max_iter=1, n_cpu=1)
            medoids = found.medoids
            if not found.n_swap:
                break
        return found.loss, sorted(found.medoids)

    with progress.stage("", 0.4, 0.5):
        parallel.each(measure, parallel.blocks(len(days), 128))
    np.fill_diagonal(table, 0)
    with progress.stage("", 0.5, 1):
        medoids = days[min(parallel.each(search, range(spec.restarts)))[1]]
    return Fit({"centres": samples.dense(medoids)}, names=named_after(prepared, medoids))
