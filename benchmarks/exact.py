"""Float64 answers on the full field, from its whole Gram matrix, to judge both sides by."""

import numpy as np
from factor_analyzer import Rotator
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score
from statsmodels.multivariate.factor_rotation import rotate_factors

from benchmarks.shortcut import K, pct_labels, separation


class Exact:
    def __init__(self, values: np.ndarray) -> None:
        self.gram, means = np.zeros((len(values), len(values))), np.zeros(len(values))
        for start in range(0, values.shape[1], 8192):
            block = values[:, start : start + 8192].astype(np.float64)
            block -= block.mean(axis=0)
            self.gram += block @ block.T
            means += block.sum(axis=1) / np.sqrt(values.shape[1])
        squares = self.gram.diagonal()
        self.distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * self.gram, 0))
        spread = np.sqrt(squares - means**2)
        self.correlations = (self.gram - np.outer(means, means)) / np.outer(spread, spread)

    def ward(self) -> np.ndarray:
        return fcluster(linkage(squareform(self.distances, checks=False), "ward"), K, "maxclust") - 1

    def pct(self) -> list[np.ndarray]:
        """Varimax, and oblimin's pattern. Kaiser's normalisation changes no day's largest loading."""
        values, vectors = eigsh(self.correlations, K // 2, v0=np.ones(len(self.gram)))
        unit = (vectors * np.sqrt(values))[:, ::-1]
        unit /= np.linalg.norm(unit, axis=1, keepdims=True)
        varimax = Rotator(max_iter=20_000, tol=1e-15).fit_transform(unit)
        # Oblimin has local minima, and gradient projection nears each one slowly.
        ends = [rotate_factors(start, "quartimin", max_tries=20_000)[0] for start in (unit, varimax)]
        oblimin = min(
            ends, key=lambda pattern: np.sum(np.square(pattern).sum(axis=1) ** 2) - np.sum(pattern**4)
        )
        return [pct_labels(varimax), pct_labels(oblimin)]

    def ev(self, labels: np.ndarray) -> float:
        means = self._means(labels)
        return np.bincount(labels) @ np.diag(means.T @ self.gram @ means) / self.gram.trace()

    def misplaced(self, labels: np.ndarray) -> int:
        """Days that are nearer to another type's centroid than to their own."""
        products = self.gram @ (means := self._means(labels))
        return int(np.sum((np.diag(means.T @ products) - 2 * products).argmin(axis=1) != labels))

    def metrics(self, labels: np.ndarray) -> dict[str, float]:
        return {
            "ev": self.ev(labels),
            "edr": separation(self.distances, labels[None])[0],
            "pcr": separation(1 - self.correlations, labels[None])[0],
            "silhouette": silhouette_score(self.distances, labels, metric="precomputed"),
        }

    def _means(self, labels: np.ndarray) -> np.ndarray:
        return np.eye(labels.max() + 1)[labels] / np.bincount(labels).clip(1)
