from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

import ctc_engine as ctc
from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Quantity
from tests.engine.fields import anomalies, field_of, noise, run, same_partition


@pytest.fixture(scope="module")
def regimes():
    """Three maps that recur unevenly, under noise of their own size."""
    random = np.random.default_rng(0)
    shapes = noise(3, 8, 9, 2, seed=4).values - 1013
    days = shapes[random.choice(3, 600, p=[0.15, 0.5, 0.35])] + 0.8 * (noise(600, 8, 9, 1).values - 1013)
    return field_of(1013 + days.reshape(600, 8, 9))


@pytest.mark.parametrize(
    ("covariance", "pca"), [("full", None), ("full", 4), ("tied", 4), ("diag", 4), ("spherical", 4)]
)
@pytest.mark.known_answer("gmm")
def test_types_are_scikit_learns(regimes, covariance, pca):
    found = run(regimes, "gmm", k=3, restarts=2, covariance=covariance, seed=5, preprocessing={"pca": pca})
    scores = PCA(pca or 10, svd_solver="full").fit_transform(anomalies(regimes))
    theirs = GaussianMixture(3, covariance_type=covariance, n_init=2, random_state=5).fit(scores)
    labels = theirs.predict(scores)
    by_frequency = np.argsort(-np.bincount(labels))
    assert np.array_equal(by_frequency[found.catalogue.types - 1], labels)
    assert list(found.catalogue.indices) == ["membership_1", "membership_2", "membership_3"]
    memberships = np.column_stack(list(found.catalogue.indices.values()))
    np.testing.assert_allclose(memberships, theirs.predict_proba(scores)[:, by_frequency], atol=1e-6)
    assert found.summary.diagnostics["bic"] == pytest.approx(theirs.bic(scores))


def test_memberships_follow_a_match_and_stand_beside_regime_indices(regimes, tmp_path):
    old = ctc.fit(regimes, "kmeans", k=4, restarts=2).composites().isel(type=[3, 2, 1, 0]).drop_vars("name")
    old = ctc.fit(regimes, "patterns", patterns=old)
    ctc.fit(regimes, "gmm", k=3, restarts=2, match=old, regimes={"threshold": None}).save(
        tmp_path / "model.nc"
    )
    found = ctc.load(tmp_path / "model.nc")
    for days in found.catalogue, found.assign(regimes):
        memberships = days.filter(like="membership_").rename(columns=lambda name: int(name.split("_")[1]))
        assert memberships.idxmax(axis=1).tolist() == days["type"].tolist()
        assert [str(number) for number in memberships] == list(days.filter(regex=r"^\d")) != ["1", "2", "3"]


def test_the_size_of_the_units_changes_no_type(regimes):
    small = replace(regimes, values=(regimes.values - 1013) * 1e-6, quantity=Quantity(name="vo", units="s-1"))
    types = [
        run(one, "gmm", k=3, preprocessing={"anomaly": "mean"}).catalogue.types for one in (regimes, small)
    ]
    assert same_partition(*types)


def test_too_few_days_for_the_covariances_are_refused():
    with pytest.raises(InputError, match="4 Gaussians on 10 EOFs need at least 54 days"):
        run(noise(40, 6, 7), "gmm", k=4)
