import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

import ctc_engine as ctc
from ctc_engine.errors import InputError
from ctc_engine.methods.clustering.linkage import _distances
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import ClassificationSpec, Preprocessing, Selection
from ctc_engine.workflows import memory
from tests.engine.fields import anomalies, field_of, noise, run, same_partition

CRITERIA = "average", "complete"


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_real_record_gives_scipys_partition(record, criterion):
    field = record("ncep_europe")
    tree = linkage(anomalies(field, weighted=True), criterion)
    for k in 2, 9, 100:
        found = run(field, f"{criterion}_linkage", k=k, preprocessing={"area_weight": True})
        assert same_partition(found.catalogue.types, fcluster(tree, k, "maxclust"))


@pytest.mark.known_answer("average_linkage", "complete_linkage")
@given(st.sampled_from(CRITERIA), st.integers(3, 70), st.integers(1, 6), st.integers(0, 999), st.data())
def test_any_small_field_gives_scipys_partition(criterion, days, side, seed, data):
    field, k = noise(days, side, side + 1, seed=seed), data.draw(st.integers(2, days - 1))
    expected = fcluster(linkage(anomalies(field), criterion), k, "maxclust")
    assert same_partition(run(field, f"{criterion}_linkage", k=k).catalogue.types, expected)


def test_distances_on_a_wide_masked_field_are_finer_than_float32():
    field = noise(200, 40, 60, 6)
    field.values[3, 70] = np.nan
    field.values[:, 70] = np.nan
    samples = prepare(field, Selection(), Preprocessing()).maps
    np.testing.assert_allclose(_distances(samples), pdist(samples.dense()), rtol=3e-8)


def test_one_huge_type_is_told_and_can_be_evaluated():
    maps = noise(200, 6, 7, 1.5).values.reshape(200, 6, 7)
    maps[[20, 90, 150]] += np.array([60, -60, 150])[:, None, None]
    found = ctc.fit(field_of(maps), "average_linkage", k=4)
    assert found.types["days"].tolist() == [197, 1, 1, 1]
    assert "holds 98% of the days, and 3 of the 4 hold at most 1 day" in found.summary.notes[0]
    assert found.plot("composites").axes[-1].get_yticks().max() < 60
    evaluated = ctc.evaluate(found)
    assert np.isfinite(evaluated.metrics[["ev", "edr", "pcr", "silhouette"]].to_numpy(float)).all()
    assert "One type holds 98% of the days" in str(evaluated.conclusions)
    assert not run(noise(200, 6, 7, 1.5), "complete_linkage", k=3).summary.notes


def test_a_long_record_is_refused_by_its_shape_and_the_table_counts_as_memory():
    field = field_of(np.zeros((32_001, 2, 2)))
    with pytest.raises(InputError, match=r"at most 32,000. The selection has 32,001.*`selection.every`"):
        ctc.fit(field, "average_linkage", k=9)
    spec = ClassificationSpec(method={"name": "complete_linkage", "k": 9}, selection={"every": 2})
    assert memory.estimate(field, [spec]) > 8 * 16_000**2
