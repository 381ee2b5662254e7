import numpy as np
import pytest

from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Quantity
from tests.engine.fields import field_of, noise, run

VORTICITY = Quantity(name="vo", units="s-1")
MAPS = (noise(200, 9, 10, 2).values.reshape(200, 9, 10) - 1013).astype(float)


@pytest.mark.parametrize("anomaly", ["none", "mean"])
@pytest.mark.parametrize("code", [-999, 1e20])
def test_an_undeclared_fill_value_is_refused_by_name(code, anomaly):
    maps = MAPS * 1e-6
    maps[5, 3, 3] = code
    with pytest.raises(InputError, match=f"{code:.6g} on 2001-01-06".replace("+", r"\+")):
        run(field_of(maps, quantity=VORTICITY), "ward", k=4, preprocessing={"anomaly": anomaly})


def test_the_size_of_the_units_decides_nothing():
    usual, tiny = (run(field_of(MAPS * unit, quantity=VORTICITY), "ward", k=5) for unit in (1, 2.0**-45))
    assert (usual.catalogue.types == tiny.catalogue.types).all()
    for value in 0, 1e-12, 1013.3:
        with pytest.raises(InputError, match="same map"):
            run(field_of(np.full(MAPS.shape, value), quantity=VORTICITY), "ward", k=5)
