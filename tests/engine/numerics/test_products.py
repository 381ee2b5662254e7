"""Rough fields give the plain float64 answers, whichever way the products of their days are had."""

import tracemalloc

import numpy as np
import pytest
import xarray as xr
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.ndimage import laplace
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from ctc_engine.methods.clustering import kmeans, ward
from ctc_engine.numerics import low_rank, products
from ctc_engine.numerics.anomaly_matrix import Samples
from tests.engine.evaluation.test_metrics import centred, scored
from tests.engine.fields import anomalies, field_of, grainy, run, same_partition
from tests.engine.methods.test_key_days import leaders
from tests.engine.plain_metrics import plain_metrics


@pytest.fixture(params=["bounds", "table", "copy"])
def way(request, monkeypatch):
    monkeypatch.setattr(products, "bounds_suffice", lambda _: request.param == "bounds")
    monkeypatch.setattr(products, "_has_table", lambda _: request.param == "table")


@pytest.mark.parametrize("share", [0.02, 0.2])
def test_ward_and_lund_are_exact(way, share):
    days = anomalies(field := grainy(share, 400))
    tree, samples = linkage(days, "ward"), Samples.of(days)
    for k in 2, 9, 40, 200:
        assert same_partition(ward.partition(samples, k), fcluster(tree, k, "maxclust"))
    threshold = np.quantile(correlations := np.corrcoef(days), 0.9)
    found = run(field, "lund", k=20, threshold=threshold)
    assert same_partition(found.catalogue.types, leaders(correlations, threshold, 20))


@pytest.mark.parametrize("has_table", [True, False])
@pytest.mark.parametrize("share", [0.005, 0.02, 0.1, 0.9])
def test_the_metrics_and_each_runs_ev_match_the_definitions(share, has_table, monkeypatch):
    monkeypatch.setattr(products, "_has_table", lambda _: has_table)
    types = run(field := grainy(share), "kmeans", k=7, restarts=2).catalogue.types
    found, expected = (
        scored(field, types, types[None] - 1),
        plain_metrics(centred(field), types, np.ones(3500)),
    )
    assert dict(found.year) == pytest.approx(expected, abs=1e-4)
    assert found.runs.ev.mean == pytest.approx(expected["ev"], abs=1e-4)


def test_corrected_scores_leave_out_nothing_that_varies_with_the_large_scales(monkeypatch):
    monkeypatch.setattr(products, "exact", None)
    types = run(field := grainy(0.01, 2100), "kmeans", k=7, restarts=2).catalogue.types
    assert dict(scored(field, types).year) == pytest.approx(
        plain_metrics(centred(field), types, np.ones(3500)), abs=5e-5
    )
    samples = Samples.of(days := anomalies(field))
    plain, corrected = (
        low_rank.holding(samples, low_rank.NEARLY_ALL).scores,
        products.estimated(samples).scores,
    )
    before, after = (
        np.linalg.norm(days @ (days.T @ plain[:, :8]) - one @ (one.T @ plain[:, :8]))
        for one in (plain, corrected)
    )
    assert after < before / 10


def test_wards_silhouette_on_real_vorticity_is_scikit_learns(shared):
    (path,) = shared.glob("data/*/era5_msl_global*")
    maps = laplace(xr.load_dataarray(path).values.astype(float), axes=(1, 2))[:, 8:36]
    types = run(field := field_of(maps), "ward", k=9).catalogue.types
    assert scored(field, types).year.silhouette == pytest.approx(
        silhouette_score(centred(field), types), abs=1e-5
    )


def test_moving_on_in_the_full_field_takes_lloyds_steps():
    samples = Samples.of(days := anomalies(grainy(0.3)))
    labels = start = np.arange(len(days)) % 6
    for _ in range(200):
        labels = cdist(days, [days[labels == n].mean(axis=0) for n in range(6)], "sqeuclidean").argmin(axis=1)
    centres = samples.centroids(start, 6)
    assert (kmeans._moved_on(samples, start, centres, samples.squared_distances(centres)) == labels).all()


def test_roughness_lengthens_no_scores_and_kmeans_makes_no_copy():
    smooth, rough = (grainy(share, 4000) for share in (0, 0.1))
    assert low_rank.search(Samples.of(anomalies(rough))).scores.shape[1] <= 128
    peaks = []
    for field in smooth, smooth, rough:  # The first loads the kernels.
        tracemalloc.start()
        run(field, "kmeans", k=9, restarts=4)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]
