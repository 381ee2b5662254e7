"""The Grosswettertypes of maps whose flow is known. `test_rule_based` holds them against cost733class."""

from dataclasses import replace

import numpy as np
import pytest

from ctc_engine.evaluation.conclusions import setting
from ctc_engine.prediction.assignment import assign
from ctc_engine.specs.dataset import Quantity
from tests.engine.fields import field_of, names_of, noise, run

NORTH, EAST = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 11), indexing="ij")
LOW = np.hypot(NORTH, 0.7 * EAST)
WINDS = {"N": 0, "NE": 45, "E": 90, "SE": 135, "S": 180, "SW": 225, "W": 270, "NW": 315}


def flow(wind, curvature=0.0):
    """The wind comes from this direction, with the high on its right."""
    right = np.radians(WINDS[wind] - 90)
    return 1013 + 10 * (np.cos(right) * NORTH + np.sin(right) * EAST + curvature * LOW)


@pytest.mark.known_answer("gwt")
@pytest.mark.parametrize(
    ("k", "kinds"),
    [(8, {"": 0.5}), (10, {"": -0.5}), (18, {"C": 0.05, "A": -0.05}), (26, {"C": 0.5, "A": -0.5, "I": 0.05})],
)
def test_straight_and_curved_flows_and_vortices_get_their_names(k, kinds):
    maps = {kind + wind: flow(wind, curvature) for kind, curvature in kinds.items() for wind in WINDS}
    maps |= {"C": flow("W", 5), "A": flow("SE", -5)} if k > 8 else {}
    found = run(field_of(np.array(list(maps.values()))), "gwt", k=k)
    assert names_of(found).tolist() == list(maps)
    assert sorted(found.catalogue.types) == list(range(1, k + 1))


def test_the_indifferent_limit_is_learnt_from_the_spread_of_each_direction():
    """The curvatures spread evenly over 1.73 standard deviations either way, so 0.42 holds 24% of them."""
    curvatures = np.linspace(-0.1, 0.1, 100)
    found = run(field_of(np.array([flow("W", one) for one in curvatures])), "gwt", k=26)
    assert np.count_nonzero(names_of(found) == "IW") == 24
    later = assign(found, field_of(np.array([flow("W", 0.05), flow("E", 0.05)]))).catalogue
    assert names_of(found, later).tolist() == ["CW", "IE"]


@pytest.mark.parametrize(("name", "told"), [("gwt", False), ("kruizinga", False), ("ward", True)])
def test_the_seasons_are_noted_only_where_the_anomaly_decides_the_types(name, told):
    field = replace(noise(200, 5, 6, 1.5), quantity=Quantity(name="geopotential_height", units="m"))
    found = run(field, name, k=9 if name == "kruizinga" else 8)
    said = [*found.summary.notes, *setting.preprocessing(found)]
    assert sum("may follow the seasons" in sentence for sentence in said) == 2 * told
