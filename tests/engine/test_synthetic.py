import numpy as np
import pytest

from ctc_engine import synthetic


@pytest.mark.parametrize(
    ("step", "days", "box"),
    [(10, 5, {}), (10, 70, {}), (5, 5, {"lat": slice(40, 60), "lon": slice(-10, 20)})],
    ids=["coarse", "long", "cropped"],
)
def test_an_ensemble_starts_from_any_truth_and_spreads(step, days, box):
    truth = synthetic.pressure(days=days, step=step).sel(box)
    run = synthetic.ensemble(truth, members=3)
    assert run.shape == (3, *truth.shape)
    np.testing.assert_allclose(run[:, 0], [truth[0]] * 3, rtol=1e-6)
    assert 50 < run[:, -1].std("number").mean() < 3000
