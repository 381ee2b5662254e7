import numpy as np
import pytest
from scipy.stats import rankdata

from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from tests.engine.fields import field_of, names_of, noise, part_of, run, same_partition


@pytest.mark.parametrize("k", [9, 27])
@pytest.mark.parametrize("anomaly", ["auto", "seasonal"])
def test_it_gives_cost733class_type_on_every_day(record, cost733, k, anomaly):
    found = run(
        record("ncep_europe"), "kruizinga", k=k, preprocessing={"area_weight": True, "anomaly": anomaly}
    )
    assert np.array_equal(found.catalogue.types, cost733[f"krz{k}"])


@pytest.mark.known_answer("kruizinga")
@pytest.mark.parametrize("shape", [(300, 8, 9, 2), (150, 36, 40, 6)])
def test_types_are_the_thirds_of_a_full_svd_of_the_raw_maps(shape):
    field = noise(*shape)
    field.values[:] += np.linspace(0, 20, field.grid.size, dtype="f4")
    maps = field.values.astype("f8")
    scores = np.linalg.svd(maps - maps.mean(axis=1, keepdims=True), full_matrices=False).U[:, :3]
    thirds = (rankdata(scores, axis=0) - 1) * 3 // len(maps)
    found = run(field, "kruizinga", preprocessing={"area_weight": True})
    assert same_partition(found.catalogue.types, thirds @ [9, 3, 1])


def test_plus_is_westerly_northerly_and_cyclonic_and_a_maps_level_is_nothing():
    north, east = np.meshgrid(np.linspace(-1, 1, 7), np.linspace(-1, 1, 9), indexing="ij")
    shapes = np.array([-9 * north, -4 * east, north**2 + east**2])
    field = field_of(1013 + np.tensordot(np.random.default_rng(0).normal(size=(600, 3)), shapes, 1))
    found = run(field, "kruizinga")
    days = field_of(np.array([950, 1050])[:, None, None] + np.tensordot([[2, 0, -2], [-2, 2, 2]], shapes, 1))
    assert names_of(found, assign(found, days).catalogue).tolist() == ["PC1+ PC2o PC3-", "PC1- PC2+ PC3+"]


def test_a_point_that_a_new_day_lacks_takes_its_normal_value():
    field = noise(300, 8, 9, 2)
    field.values[:, 0] += 500
    found, gappy, filled = run(field, "kruizinga"), *(part_of(field, slice(60)) for _ in range(2))
    gappy.values[:, 0], filled.values[:, 0] = np.nan, field.values[:, 0].mean()
    assert np.array_equal(*(assign(found, days).catalogue.types for days in (gappy, filled)))


@pytest.mark.parametrize("shape", [(40, 1, 1), (40, 1, 3)])
def test_too_few_patterns_are_refused(shape):
    with pytest.raises(InputError, match="needs 3 independent patterns"):
        run(noise(*shape), "kruizinga")
