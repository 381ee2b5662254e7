import numpy as np
import pytest

import ctc_engine as ctc
from ctc_engine import synthetic


@pytest.fixture(scope="module")
def study():
    maps = synthetic.pressure(days=2600, step=10)
    return ctc.fit(maps, "kmeans", k=3, restarts=1), maps


def test_a_box_shows_the_tables_intervals_and_fills_what_is_significant(study):
    fitted, maps = study
    found = fitted.impact(maps)
    bars, marks = found.plot().axes[0].collections
    np.testing.assert_allclose(
        np.array(bars.get_segments())[..., 0], found.table[["anomaly_low", "anomaly_high"]]
    )
    assert (marks.get_facecolors()[:, 0] < 1).tolist() == found.table.significant.tolist()
    with pytest.raises(ctc.InputError, match="with `periods`"):
        found.plot("change")


def test_many_stations_are_a_table_with_a_dot_for_each_discovery(study):
    fitted, maps = study
    stations = maps.stack(place=["lat", "lon"]).to_pandas().set_axis([f"s{n}" for n in range(40)], axis=1)
    found = fitted.impact(stations, quantity="other", units="Pa")
    axes = found.plot("risk_ratio").axes[0]
    assert axes.images[0].get_array().shape[:2] == (40, 3)
    assert len(axes.lines[0].get_xdata()) == found.table.risk_ratio_significant.sum() > 0
