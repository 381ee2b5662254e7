import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from ctc_engine.methods.clustering import ward
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import Preprocessing, Selection
from tests.engine.fields import anomalies, field_of, noise, run, same_partition


@pytest.mark.known_answer("ward")
def test_every_cut_of_the_tree_is_scipys(any_field):
    tree = linkage(anomalies(any_field, weighted=True), "ward")
    samples = prepare(any_field, Selection(), Preprocessing()).maps
    for k in (2, 3, 12, 30, len(tree) // 2, len(tree) - 3):
        assert same_partition(ward.partition(samples, k), fcluster(tree, k, "maxclust"))


def test_era_interim_gives_scipys_partition_and_the_reference_ev(era):
    found = run(era, "ward", k=12)
    assert same_partition(found.catalogue.types, fcluster(linkage(anomalies(era), "ward"), 12, "maxclust"))
    assert found.summary.ev == pytest.approx(0.5829, abs=1e-4)


def test_it_gives_cost733class_partition(record, cost733):
    found = run(record("ncep_europe"), "ward", k=9, preprocessing={"anomaly": "none"})
    assert same_partition(found.catalogue.types, cost733.ward9)


def test_it_reports_how_often_the_nearest_centroid_agrees_with_the_tree():
    field = noise(300, 8, 9, 2)
    found = run(field, "ward", k=6)
    days, types = anomalies(field), found.catalogue.types
    nearest = cdist(days, [days[types == n].mean(axis=0) for n in range(1, 7)]).argmin(axis=1) + 1
    assert found.summary.diagnostics["rule_agreement"] == pytest.approx(np.mean(nearest == types))
    assert (found.catalogue.runner_up != types).all()


def test_repeated_days_stay_together():
    maps = np.tile(noise(20, 5, 6).values, (4, 1)).reshape(80, 5, 6)
    assert same_partition(run(field_of(maps), "ward", k=20).catalogue.types, np.tile(np.arange(20), 4))


@given(st.integers(3, 70), st.integers(1, 6), st.integers(0, 999), st.data())
def test_any_small_field_gives_scipys_partition(days, side, seed, data):
    field, k = noise(days, side, side + 1, seed=seed), data.draw(st.integers(2, days - 1))
    expected = fcluster(linkage(anomalies(field), "ward"), k, "maxclust")
    assert same_partition(run(field, "ward", k=k).catalogue.types, expected)
