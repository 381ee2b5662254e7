import numpy as np
import pytest
from factor_analyzer import Rotator
from scipy.stats import zscore
from statsmodels.multivariate.factor_rotation import rotate_factors

from ctc_engine.errors import InputError
from ctc_engine.methods.rotated import _rotation
from tests.engine.fields import anomalies, noise, run, same_partition


def by_full_svd(days, k, rotation, matrix="structure"):
    """The paper's six steps, with NumPy's SVD and factor_analyzer's and statsmodels' rotations."""
    left, singular, _ = np.linalg.svd(zscore(days, axis=1), full_matrices=False)
    loadings = (left * singular)[:, : k // 2]
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
    if rotation == "varimax":
        rotated = loadings @ np.linalg.lstsq(unit, Rotator(max_iter=5000, tol=1e-14).fit_transform(unit))[0]
    else:
        axes = rotate_factors(unit, "quartimin", max_tries=5000)[1]
        rotated = loadings @ (axes if matrix == "structure" else np.linalg.inv(axes).T)
    rotated = rotated[:, np.argsort(-np.square(rotated).sum(axis=0))]
    return np.abs(rotated).argmax(axis=1), np.hstack([rotated, -rotated]).argmax(axis=1)


@pytest.mark.parametrize(
    ("rotation", "matrix", "ev"),
    [("varimax", "structure", 0.4432), ("oblimin", "structure", 0.4613), ("oblimin", "pattern", 0.4466)],
)
def test_era_interim_gives_the_reference_ev(era, rotation, matrix, ev):
    assert run(era, "pct", k=12, rotation=rotation, matrix=matrix).summary.ev == pytest.approx(ev, abs=1e-4)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_labels_are_those_of_a_full_svd(any_field, rotation):
    component, signed = by_full_svd(anomalies(any_field), 6, rotation)
    types = run(any_field, "pct", k=6, rotation=rotation).catalogue.types
    assert same_partition(types, signed)
    assert np.array_equal((types - 1) // 2, component)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
@pytest.mark.known_answer("pct")
def test_many_components_on_few_days_rotate_alike(rotation):
    field = noise(100, 12, 14, 2)
    assert same_partition(
        run(field, "pct", k=10, rotation=rotation).catalogue.types,
        by_full_svd(anomalies(field), 10, rotation)[1],
    )


def test_without_anomalies_it_correlates_the_raw_maps():
    field = noise(200, 9, 10, 2)
    field.values[:] += np.linspace(0, 9, 90, dtype="f4")
    types = run(field, "pct", k=6, preprocessing={"anomaly": "none"}).catalogue.types
    assert same_partition(types, by_full_svd(field.values.astype("f8"), 6, "varimax")[1])


def test_without_signs_it_gives_cost733class_ptt(record, cost733):
    found = run(
        record("ncep_europe"), "pct", k=9, signs=False, kaiser=False, preprocessing={"anomaly": "none"}
    )
    assert same_partition(found.catalogue.types, cost733.ptt9)
    assert not found.summary.notes


@pytest.mark.known_answer("pct")
def test_without_signs_a_day_takes_its_most_positive_loading():
    field = noise(200, 9, 10, 2)
    left, singular, _ = np.linalg.svd(zscore(anomalies(field), axis=1), full_matrices=False)
    rotated = Rotator(normalize=False, max_iter=5000, tol=1e-14).fit_transform((left * singular)[:, :5])
    rotated *= np.sign(rotated[np.abs(rotated).argmax(axis=0), range(5)])
    found = run(field, "pct", k=5, signs=False, kaiser=False)
    assert same_partition(found.catalogue.types, rotated.argmax(axis=1))
    assert [info.name for info in found.types] == ["PC1", "PC2", "PC3", "PC4", "PC5"]
    assert "Set `preprocessing.anomaly` to `none`" in found.summary.notes[0]
    assert len(run(field, "pct_kmeans", k=5, signs=False, restarts=1).model.rule["axes"]) == 5


def test_more_components_than_the_points_span_are_refused():
    with pytest.raises(InputError, match="needs 6 independent patterns"):
        run(noise(50, 2, 2), "pct", k=12)


@pytest.mark.parametrize("k", [12, 40])
def test_momentum_brings_varimax_to_where_plain_steps_end(era, monkeypatch, k):
    hastened = run(era, "pct", k=k).catalogue.types
    monkeypatch.setattr(_rotation, "_SETTLED", 0)
    assert (run(era, "pct", k=k).catalogue.types == hastened).all()
