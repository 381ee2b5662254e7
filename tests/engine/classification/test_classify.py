import subprocess
import sys

import numpy as np
import pytest

from ctc_engine import progress
from ctc_engine.classification import model_file
from ctc_engine.classification.character import character
from ctc_engine.errors import InputError
from tests.engine.fields import EVERY_METHOD, anomalies, field_of, noise, run


@pytest.fixture(scope="module", params=["real", "wide"])
def weather(request):
    """One field that is kept whole, and one that is reduced."""
    return (
        request.getfixturevalue("record")("natlantic") if request.param == "real" else noise(900, 50, 70, 12)
    )


@pytest.mark.parametrize("method", EVERY_METHOD, ids=lambda method: method["name"])
def test_one_thread_and_two_give_the_same_bits(weather, method, monkeypatch):
    catalogues = []
    for threads in "12":
        monkeypatch.setenv("CTC_THREADS", threads)
        catalogues.append(run(weather, **method).catalogue)
    assert np.array_equal(catalogues[0].types, catalogues[1].types)
    assert np.array_equal(catalogues[0].distance, catalogues[1].distance)


def test_the_thread_count_of_blas_changes_no_bit():
    script = (
        "from tests.engine.fields import *; import hashlib;"
        "found = run(noise(600, 40, 50, 4), 'kmeans', k=9, restarts=3);"
        "print(hashlib.sha256(found.catalogue.distance).digest())"
    )
    first, second = (
        subprocess.check_output(
            ["env", f"OPENBLAS_NUM_THREADS={n}", f"CTC_THREADS={n}", sys.executable, "-c", script]
        )
        for n in (1, 2)
    )
    assert first == second


def test_types_are_numbered_by_falling_frequency_then_first_date():
    shapes = noise(3, 4, 5).values.reshape(3, 4, 5)
    jitter = noise(7, 4, 5, seed=1).values.reshape(7, 4, 5) / 1000
    for name in ("ward", "kmeans"):
        found = run(field_of(shapes[[2, 0, 1, 1, 0, 1, 2]] + jitter), name, k=3)
        assert found.catalogue.types.tolist() == [2, 3, 1, 1, 3, 1, 2]


@pytest.mark.parametrize("anomaly", ["mean", "seasonal", "none"])
def test_composites_are_the_means_of_each_types_maps(anomaly):
    field = noise(500, 6, 7, 1.5)
    found = run(field, "ward", k=4, preprocessing={"anomaly": anomaly, "area_weight": True})
    means = np.array([field.values[found.catalogue.types == n].mean(axis=0, dtype="f8") for n in range(1, 5)])
    composites = found.composites()
    np.testing.assert_allclose(composites["mean"].values.reshape(4, -1), means, atol=1e-4)
    if anomaly != "seasonal":
        expected = means - field.values.mean(axis=0, dtype="f8")
        np.testing.assert_allclose(composites["anomaly"].values.reshape(4, -1), expected, atol=1e-4)


def test_distance_is_the_weighted_root_mean_square_from_the_composite():
    field = noise(300, 6, 7, 1.5)
    catalogue = run(field, "pct", k=4, preprocessing={"area_weight": True}).catalogue
    days = anomalies(field, weighted=True)
    centroids = np.array([days[catalogue.types == n].mean(axis=0) for n in range(1, 5)])
    np.testing.assert_allclose(
        catalogue.distance, np.linalg.norm(days - centroids[catalogue.types - 1], axis=1)
    )
    assert 1 <= catalogue.outlier.sum() <= 6
    assert catalogue.distance[catalogue.outlier].min() > np.quantile(catalogue.distance, 0.95)


@pytest.mark.parametrize("method", EVERY_METHOD, ids=lambda method: method["name"])
def test_a_saved_classification_loads_whole(method, tmp_path):
    found = run(noise(500, 6, 7, 1.5), **method)
    found.save(tmp_path / "model.nc")
    loaded = model_file.load(tmp_path / "model.nc")
    assert loaded.catalogue.days() == found.catalogue.days()
    assert (loaded.summary, loaded.types) == (found.summary, found.types)
    assert loaded.composites().identical(found.composites())


@pytest.mark.parametrize(
    ("west", "east", "expected"),
    [(0.2, -0.2, "smooth"), (2, 0, "anticyclonic"), (0.5, -2, "cyclonic"), (2, -1.5, "high-low combination")],
)
def test_character_names_what_dominates_the_map(west, east, expected):
    assert character(np.linspace(west, east, 50), np.ones(50), typical=1) == expected


def test_more_types_than_days_are_refused():
    with pytest.raises(InputError, match="k is 12, but the selection holds only 5 days"):
        run(noise(5, 4, 5), "kmeans", k=12)


def test_days_that_are_all_alike_are_refused():
    with pytest.raises(InputError, match="same map"):
        run(field_of(np.tile(noise(1, 4, 5).values, (9, 1)).reshape(9, 4, 5)), "ward", k=2)


def test_progress_rises_in_small_steps_to_one():
    seen = []
    with progress.listen(lambda fraction, stage: seen.append(fraction)):
        run(noise(600, 40, 60, 5), "kmeans", k=5)
    assert seen[-1] == pytest.approx(1)
    assert 0 <= np.diff(seen).min() <= np.diff(seen).max() < 0.2


def test_the_specs_load_no_numerical_library():
    script = (
        "import sys, pkgutil, importlib, ctc_engine.specs as specs;"
        "[importlib.import_module(f'{specs.__name__}.{m[1]}') for m in pkgutil.iter_modules(specs.__path__)];"
        "print({'numpy', 'xarray', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
