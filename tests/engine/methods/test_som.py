import numpy as np
import pytest
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from ctc_engine.methods.clustering import som
from ctc_engine.specs.methods import Som
from tests.engine.fields import anomalies, field_of, noise, run


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
@pytest.mark.known_answer("som")
def test_nodes_follow_equations_9_to_12(topology):
    field = noise(90, 7, 8, 1.5)
    options = {"rows": 2, "cols": 3, "topology": topology, "epochs": 4, "learning_rate": 0.02, "radius": 1.2}
    days, plan = anomalies(field), som.schedule(Som(**options), 90, seed=5, run=0)
    shift, spacing = (0.5, np.sqrt(3) / 2) if topology == "hexagonal" else (0, 1)
    places = np.array([(col + shift * row, spacing * row) for row in range(2) for col in range(3)])
    nodes = days[plan.first_days]
    for epoch, order in enumerate(plan.order):
        rate, radius = 0.02 / (1 + 2 * epoch / 4), 1.2 / (1 + 2 * epoch / 4)
        assert sorted(order) == list(range(90))
        for day in days[order]:
            unit = np.linalg.norm(day - nodes, axis=1).argmin()
            near = np.exp(-np.square(places - places[unit]).sum(axis=1) / (2 * radius**2))
            nodes = nodes + rate * near[:, None] * (day - nodes)

    found = run(field, "som", seed=5, restarts=1, **options)
    assert len({tuple(order) for order in plan.order}) == 4
    np.testing.assert_allclose(found.model.rule["centres"], nodes, atol=1e-9)
    assert np.array_equal(found.catalogue.types, cdist(days, nodes).argmin(axis=1) + 1)


def test_errors_agree_with_minisom(record):
    field = record("ncep_europe")
    days = anomalies(field)
    theirs = MiniSom(3, 4, days.shape[1], sigma=1.5, learning_rate=0.1, random_seed=0)
    theirs.random_weights_init(days)
    theirs.train(days, 10, random_order=True, use_epochs=True)
    found = run(field, "som", rows=3, cols=4, radius=1.5, learning_rate=0.1, restarts=1)
    errors = found.summary.diagnostics
    assert errors["quantisation_error"] == pytest.approx(theirs.quantization_error(days), rel=0.015)

    theirs.get_weights()[:] = found.model.rule["centres"].reshape(3, 4, -1)
    assert errors["quantisation_error"] == pytest.approx(theirs.quantization_error(days))
    assert errors["topographic_error"] == pytest.approx(theirs.topographic_error(days))


def test_labels_come_from_the_full_field(any_field):
    found = run(any_field, "som", rows=2, cols=3, restarts=2, epochs=2, init="pct_varimax")
    nearest = cdist(anomalies(any_field), found.model.rule["centres"]).argmin(axis=1)
    assert np.array_equal(found.catalogue.types, nearest + 1)


@pytest.mark.parametrize(("rate", "radius", "forgets"), [(0.5, 2, True), (0.01, 0.5, False)])
def test_a_start_from_pct_counts_only_at_a_low_rate(record, rate, radius, forgets):
    """At the preset's rate both starts give the same types, as China's section 3.7 reports."""
    options = {"rows": 3, "cols": 4, "learning_rate": rate, "radius": radius, "restarts": 1}
    first, second = (
        run(record("ncep_europe"), "som", init=init, **options).catalogue.types
        for init in ("pct_varimax", "pct_oblimin")
    )
    assert (adjusted_rand_score(first, second) > 0.99) == forgets


def test_empty_nodes_keep_their_numbers():
    found = run(field_of(np.tile(noise(2, 4, 5).values, (20, 1)).reshape(40, 4, 5)), "som", rows=2, cols=3)
    assert [info.name for info in found.types] == ["SOM1.1", "SOM1.2", "SOM1.3", "SOM2.1", "SOM2.2", "SOM2.3"]
    assert sorted(info.days for info in found.types) == [0, 0, 0, 0, 20, 20]
    assert found.composites()["mean"].isnull().all(["lat", "lon"]).sum() == 4
