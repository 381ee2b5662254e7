"""The expert's shortcut: 128 axes from a few days, then the usual libraries on the scores."""

import faiss
import fastcluster
import numpy as np
from factor_analyzer import Rotator
from joblib import Parallel, delayed
from joblib.externals.loky import get_reusable_executor
from minisom import MiniSom
from scipy.cluster.hierarchy import fcluster
from scipy.linalg import eigh
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from benchmarks.measure import timed

K = 12
RUNS = 100
AXES = 128


def everything(values: np.ndarray) -> tuple[dict[str, list[np.ndarray]], dict[str, float]]:
    """Labels and seconds. Each method pays for the reduction, and the study pays for it once."""
    warm_up(values)
    (scores, axes), reducing = timed(reduce, values)
    found = {work.__name__: timed(work, scores) for work in (kmeans, faiss_kmeans, ward, som)}
    rotations, pct_time = timed(pct, values)
    rest_time = timed(rest_of_study, scores, axes, rotations, [found["ward"][0], *found["som"][0]])[1]
    found["faiss"] = found.pop("faiss_kmeans")
    seconds = {name: reducing + took for name, (_, took) in found.items()}
    seconds |= {"pct": pct_time, "study": seconds["ward"] + found["som"][1] + pct_time + rest_time}
    labels = {name: own[:1] if name == "som" else [own] for name, (own, _) in found.items()}
    return labels | {"pct": [pct_labels(loadings) for loadings, _ in rotations]}, seconds


def warm_up(values: np.ndarray) -> None:
    scores, _ = reduce(values[:500, :1000])
    for work in kmeans, faiss_kmeans, ward:
        work(scores)


def reduce(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scores, and their axes as rows: from the Gram matrix of 768 evenly spread days."""
    few = values[np.linspace(0, len(values) - 1, min(768, len(values))).astype(int)]
    few -= (mean := few.mean(axis=0))
    squares, vectors = eigh(few @ few.T, subset_by_index=(len(few) - AXES, len(few) - 1))
    axes = (vectors / np.sqrt(squares)).T @ few
    scores = values @ axes.T - axes @ mean
    return scores - scores.mean(axis=0), axes


# scikit-learn's own threads run several times faster when those of BLAS do not spin beside them.
@threadpool_limits.wrap(limits=1, user_api="blas")
def best_kmeans(values: np.ndarray, k: int) -> KMeans:
    return KMeans(k, n_init=RUNS, random_state=0).fit(values)


def kmeans(scores: np.ndarray) -> np.ndarray:
    return best_kmeans(scores, K).labels_


def faiss_kmeans(scores: np.ndarray) -> np.ndarray:
    """With its own defaults, it stops after 25 steps and trains on 256 days a type."""
    found = faiss.Kmeans(scores.shape[1], K, nredo=RUNS, seed=0)
    found.train(scores)
    return found.assign(scores)[1]


def ward(scores: np.ndarray) -> np.ndarray:
    squares, table = np.einsum("ij,ij->i", scores, scores), scores @ scores.T
    condensed = np.empty(len(scores) * (len(scores) - 1) // 2)
    end = 0
    for day in range(len(scores) - 1):
        row = squares[day] + squares[day + 1 :] - 2 * table[day, day + 1 :]
        condensed[end : (end := end + len(row))] = np.sqrt(np.maximum(row, 0))
    return fcluster(fastcluster.linkage(condensed, "ward", preserve_input=False), K, "maxclust") - 1


def som_run(scores: np.ndarray, seed: int, start: np.ndarray | None = None) -> tuple[np.ndarray, float]:
    random = np.random.default_rng(seed)
    rate, radius = random.uniform(0.01, 0.99), random.uniform(1, 3)
    som = MiniSom(3, 4, scores.shape[1], sigma=radius, learning_rate=rate, random_seed=seed)
    som.random_weights_init(scores)
    if start is not None:
        som.get_weights()[:] = start.reshape(3, 4, -1)
    som.train(scores, 10, random_order=True, use_epochs=True)
    distances = euclidean_distances(scores, som.get_weights().reshape(K, -1))
    return distances.argmin(axis=1), distances.min(axis=1).mean()


def som(scores: np.ndarray) -> list[np.ndarray]:
    """Each run's labels, the best first. MiniSom has one thread, so the runs share the cores."""
    found = Parallel(-1, max_nbytes=None)(delayed(som_run)(scores, seed) for seed in range(RUNS))
    get_reusable_executor().shutdown()
    return [labels for labels, _ in sorted(found, key=lambda run: run[1])]


def pct(values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For varimax and oblimin: the rotated loadings and the score maps."""
    days = values - values.mean(axis=0)
    days -= days.mean(axis=1, keepdims=True)
    days /= np.sqrt(np.einsum("ij,ij->i", days, days))[:, None]
    left, singular, right = randomized_svd(days, K // 2, random_state=0)
    loadings = (left * singular).astype(np.float64)
    rotated = [Rotator(method).fit_transform(loadings) for method in ("varimax", "oblimin")]
    return [(one, np.linalg.lstsq(loadings, one)[0].T @ right) for one in rotated]


def pct_labels(loadings: np.ndarray) -> np.ndarray:
    return np.hstack([loadings, -loadings]).argmax(axis=1)


def rest_of_study(
    scores: np.ndarray,
    axes: np.ndarray,
    rotations: list[tuple[np.ndarray, np.ndarray]],
    others: list[np.ndarray],
) -> np.ndarray:
    """The random k-means runs, the hybrids and the PCT starts, then EDR and PCR of all these and `others`."""
    catalogues = [
        KMeans(K, init="random", n_init=1, random_state=run).fit_predict(scores) for run in range(RUNS)
    ]
    for loadings, maps in rotations:
        start = np.vstack([maps, -maps]) @ axes.T * np.sqrt(scores.var(axis=0).sum())
        catalogues += [pct_labels(loadings), kmeans(loadings), som_run(scores, 0, start)[0]]
        catalogues.append(KMeans(K, init=start, n_init=1).fit_predict(scores))
    labels = np.array(catalogues + others)

    flat = axes.sum(axis=1) / np.sqrt(axes.shape[1])
    means = scores @ flat
    covariances = scores @ scores.T
    covariances -= np.outer(means, means)
    spread = np.sqrt(covariances.diagonal())
    covariances /= np.outer(spread, spread)
    return np.array([separation(euclidean_distances(scores), labels), separation(1 - covariances, labels)])


def separation(table: np.ndarray, labels: np.ndarray) -> list[float]:
    """EDR from a table of distances, or PCR from one of 1 - r, for each catalogue."""
    days, totals, found = np.arange(len(table)), table.sum(axis=1), []
    for row in labels:
        sizes = np.bincount(row)[row]
        inside = (csr_array((np.ones(len(row), table.dtype), (row, days))) @ table)[row, days]
        terms = 1 - inside / np.maximum(sizes - 1, 1) / ((totals - inside) / (len(row) - sizes))
        found.append(float(np.where(sizes > 1, terms, 0).mean()))
    return found
