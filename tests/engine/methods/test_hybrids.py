import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.cluster import KMeans

from tests.engine.fields import anomalies, noise, run, same_partition


@pytest.mark.known_answer("pct_kmeans")
def test_pct_kmeans_clusters_the_signed_rotated_loadings():
    field = noise(400, 9, 10, 2)
    maps = run(field, "pct", k=6).model.rule["scores"]
    loadings = zscore(anomalies(field), axis=1) @ zscore(maps, axis=1).T / 90
    types = run(field, "pct_kmeans", k=6).catalogue.types
    centres = np.array([loadings[types == n].mean(axis=0) for n in range(1, 7)])
    assert np.array_equal(cdist(loadings, centres).argmin(axis=1) + 1, types)
    theirs = KMeans(6, n_init=10, random_state=0).fit(loadings).inertia_
    assert np.square(loadings - centres[types - 1]).sum() <= theirs * 1.001


@pytest.mark.known_answer("som_kmeans")
def test_som_kmeans_groups_the_nodes_as_weighted_k_means_does():
    field, lattice = noise(400, 9, 10, 2), {"rows": 3, "cols": 4, "restarts": 2}
    som = run(field, "som", **lattice)
    days = [info.days for info in som.types]
    groups = KMeans(4, n_init=100, random_state=0).fit(som.model.rule["centres"], sample_weight=days).labels_
    assert same_partition(
        run(field, "som_kmeans", k=4, **lattice).catalogue.types, groups[som.catalogue.types - 1]
    )


def test_more_groups_than_nodes_are_refused():
    with pytest.raises(ValueError, match="only 4 nodes"):
        run(noise(40, 3, 4), "som_kmeans", rows=2, cols=2, k=5)
