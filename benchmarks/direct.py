"""The usual libraries on the full field. They take hours, so a part is timed and scaled up."""

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans

from benchmarks.measure import timed
from benchmarks.shortcut import RUNS, K


def extrapolated(values: np.ndarray) -> dict[str, float]:
    """Seconds, from one k-means run, the distances between 400 days, and 400 SOM steps."""
    few = values[:400].astype(np.float64)
    som = MiniSom(3, 4, values.shape[1], random_seed=0)
    som.random_weights_init(few)
    return {
        "kmeans": timed(KMeans(K, n_init=1, random_state=0).fit, values)[1] * RUNS,
        "ward": timed(pdist, few)[1] * (len(values) / len(few)) ** 2,
        "som": timed(som.train, few, len(few))[1] / len(few) * len(values) * 10 * RUNS,
    }
