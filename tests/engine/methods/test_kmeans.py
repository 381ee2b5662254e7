import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from ctc_engine.methods.clustering._lloyd import lloyd
from tests.engine.fields import anomalies, field_of, noise, run, same_partition


def nearest_own_centroid(days, types):
    centroids = [days[types == n].mean(axis=0) for n in range(1, types.max() + 1)]
    return np.array_equal(cdist(days, centroids).argmin(axis=1) + 1, types)


def test_ev_is_at_least_scikit_learns(era):
    days = anomalies(era)
    inertia = KMeans(12, n_init=20, random_state=0).fit(days.astype("f4")).inertia_
    theirs = 1 - inertia / np.square(days).sum()
    assert run(era, "kmeans", k=12).summary.ev >= theirs - 0.001


def test_ev_is_at_least_cost733class(record):
    assert run(record("ncep_europe"), "kmeans", k=9).summary.ev >= 0.59710


@pytest.mark.parametrize("init", ["kmeans++", "random", "ward", "pct_varimax"])
def test_every_day_is_nearest_to_its_own_centroid_in_the_full_field(any_field, init):
    types = run(any_field, "kmeans", k=8, restarts=4, init=init).catalogue.types
    assert types.max() == 8
    assert nearest_own_centroid(anomalies(any_field), types)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.known_answer("kmeans")
def test_one_run_ends_where_scikit_learns_does_from_the_same_start(seed):
    days = anomalies(noise(700, 6, 7, 1.5, seed)).astype("f4")
    theirs = KMeans(7, init=days[::100], n_init=1, tol=0).fit(days.astype("f8"))
    assert np.array_equal(lloyd(days, days[::100].copy(), 0)[0], theirs.labels_)


@pytest.mark.parametrize("init", ["ward", "pct_varimax", "pct_oblimin"])
def test_a_start_from_another_method_needs_no_seed(init):
    field = noise(300, 8, 9, 2)
    first, second = (run(field, "kmeans", k=6, init=init, seed=seed).catalogue.types for seed in (1, 2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("shape", [(400, 10, 12, 2), (300, 36, 40, 4)])
@pytest.mark.parametrize("pca", [3, 0.9])
def test_with_pca_it_clusters_the_scores_and_scores_the_field(shape, pca):
    field = noise(*shape)
    days = anomalies(field)
    scores = PCA(pca, svd_solver="full").fit_transform(days)
    found = run(field, "kmeans", k=5, restarts=3, preprocessing={"pca": pca})
    types = found.catalogue.types
    within = sum(np.square(days[types == n] - days[types == n].mean(axis=0)).sum() for n in range(1, 6))
    assert found.summary.diagnostics["components"] == scores.shape[1]
    assert nearest_own_centroid(scores, types)
    assert found.summary.ev == pytest.approx(1 - within / np.square(days).sum())


def test_it_says_so_when_the_days_hold_fewer_types_than_asked_for():
    found = run(field_of(np.tile(noise(3, 4, 5).values, (10, 1)).reshape(30, 4, 5)), "kmeans", k=5)
    assert same_partition(found.catalogue.types, np.tile([0, 1, 2], 10))
    assert found.summary.k == 3
    assert "only 3 of the 5" in found.summary.notes[0]
