"""k-means: the types with the least within-type sum of squares that many restarts find.

Restarts are compared on search scores. The best tenth are improved by a brief simulated annealing, and
the best of those is iterated to convergence on the full field.

References
----------
Lloyd, S. P. (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28(2),
    129-137. doi:10.1109/TIT.1982.1056489.
Comparison of the Applicability of Mainstream Objective Circulation Type Classification Methods in China
    (2025). Atmosphere 16(11), 1231. doi:10.3390/atmos16111231. Steps are numbered as in its section 2.2.3;
    the start from PCT is in 3.7.
"""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.clustering import ward
from ctc_engine.methods.clustering._lloyd import MAX_STEPS, lloyd, spread_starts, transfer
from ctc_engine.methods.protocol import Fit, to_centres
from ctc_engine.methods.rotated import pct
from ctc_engine.numerics import low_rank, parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Kmeans

Run = tuple[np.ndarray, float]
"""Labels, and the sum of squares between their types."""

_POLISH = np.linspace(0.2, 0.01, 30)
"""The temperature of each sweep of that annealing."""
_PRECISE = 0.998
"""The share of variance on which the last few runs are compared."""

misfit = to_centres


def fit(spec: Kmeans, prepared: Prepared, seed: int) -> Fit:
    samples = prepared.samples
    if spec.init in ("kmeans++", "random"):
        return best_of(samples, spec.k, spec.restarts, seed, spec.init)
    with progress.stage("", 0, 0.8):
        if spec.init == "ward":
            labels = ward.partition(samples, spec.k)
        else:
            labels = samples.squared_distances(pct.starts(prepared, spec.k, spec.init)).argmin(axis=1)
    return Fit({"centres": settle(samples, labels, spec.k)})


def best_of(samples: Samples, k: int, restarts: int, seed: int, init: str = "kmeans++") -> Fit:
    with progress.stage("", 0, 0.7):
        runs = sorted(restarted(samples, k, restarts, seed, init), key=lambda run: -run[1])
    finalists = runs[: max(restarts // 10, 1)]
    with progress.stage("", 0.7, 0.8):
        labels = annealed(samples, k, finalists, _POLISH, seed)
    with progress.stage("", 0.8, 1):
        return Fit({"centres": settle(samples, labels, k)}, runs=np.array([run[0] for run in runs], np.int16))


def restarted(samples: Samples, k: int, restarts: int, seed: int, init: str = "kmeans++") -> list[Run]:
    with progress.stage("", 0, 0.55):
        scores = low_rank.search(samples).scores
    with progress.stage("", 0.55, 1):
        return parallel.each(lambda run: single_run(scores, k, [seed, run], init), range(restarts))


def annealed(samples: Samples, k: int, runs: list[Run], cooling: np.ndarray, seed: int) -> np.ndarray:
    """The best labels, before or after annealing each run.

    `cooling` has each sweep's temperature, in units of a day's mean squared distance from its centroid.
    """
    search, precise = low_rank.search(samples).scores, low_rank.holding(samples, _PRECISE).scores
    total = np.einsum("ij,ij->", search, search, dtype=np.float64)
    temperatures = cooling * max(total - runs[0][1], 0) / len(search)
    seeds = np.random.default_rng(seed).integers(2**32, size=len(runs)).tolist()
    cooled = parallel.each(
        lambda n: transfer(search, runs[n][0], k, temperatures, seeds[n]), range(len(runs))
    )
    # The best few differ by less than the variance that the search scores leave out.
    best = sorted(runs + cooled, key=lambda run: -run[1])[:4]
    finished = parallel.each(lambda run: transfer(precise, run[0], k, np.empty(0), 0), best)
    return max(finished, key=lambda run: run[1])[0]


def single_run(days: np.ndarray, k: int, seed: list[int], init: str) -> Run:
    """Step 1, then the others until no more than one day in a thousand moves."""
    random = np.random.default_rng(seed)
    if init == "random":
        first = random.choice(len(days), k, replace=False)
    else:
        first = spread_starts(days, random.random((k, 2 + int(np.log(k)))))
    return lloyd(days, days[first], len(days) // 1000)


def settle(samples: Samples, labels: np.ndarray, k: int) -> np.ndarray:
    """Go on from these labels to centroids at which, in the full field, every day is nearest to its own."""
    for scores, _ in low_rank.search(samples), low_rank.fine(samples):
        members = np.eye(k)[labels]
        centres = weighted_sums(scores, np.arange(len(scores)), members / members.sum(axis=0).clip(1))
        labels, _ = lloyd(scores, centres.astype(np.float32), 0)
    while True:
        used, labels = np.unique(labels, return_inverse=True)
        centres = samples.centroids(labels, len(used))
        distances = samples.squared_distances(centres)
        if (distances[np.arange(len(labels)), labels] <= distances.min(axis=1)).all():
            return centres
        labels = _moved_on(samples, labels, centres, distances)


def _moved_on(samples: Samples, labels: np.ndarray, centres: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """`lloyd` on the full field. A step reads only the days that move, and those whose margin is used up."""
    k, labels, days = len(centres), labels.copy(), np.arange(len(labels))
    sums, margins = centres * np.bincount(labels)[:, None], np.zeros(len(labels))
    for _ in range(MAX_STEPS):
        margins[days] = np.ptp(np.sqrt(np.sort(distances, axis=1)[:, :2].clip(0)), axis=1)
        moving = distances[np.arange(len(days)), labels[days]] > distances.min(axis=1)
        days, to = days[moving], distances[moving].argmin(axis=1)
        change, labels[days] = np.eye(k)[to] - np.eye(k)[labels[days]], to
        if not len(days) or not (sizes := np.bincount(labels, minlength=k)).all():
            break
        sums += samples.sparse_combine(change, days)
        shifts = np.linalg.norm(sums / sizes[:, None] - centres, axis=1)
        centres = sums / sizes[:, None]
        margins -= shifts[labels] + shifts.max()
        days = np.flatnonzero(margins <= 0)
        products, squares = samples.project(centres, days=days)
        distances = squares[:, None] - 2 * products + np.square(centres).sum(axis=1)
    return labels
