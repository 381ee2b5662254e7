import numpy as np
import pytest

from ctc_engine.data.grid import Grid


@pytest.mark.parametrize(
    ("stored", "lon", "columns"),
    [
        ([0, 90, 180, 270, 360], [-180, -90, 0, 90], [2, 3, 0, 1]),
        ([0, 10, 340, 350], [-20, -10, 0, 10], [2, 3, 0, 1]),
        ([-180, -170, 170], [170, 180, 190], [2, 0, 1]),
        ([200], [-160], [0]),
    ],
)
def test_stored_axes_are_arranged_south_to_north_and_eastward_without_a_break(stored, lon, columns):
    grid, found_rows, found_columns = Grid.arrange(np.array([50.0, 40]), np.array(stored, float))
    assert (grid.lat.tolist(), found_rows.tolist()) == ([40, 50], [1, 0])
    assert (grid.lon.tolist(), found_columns.tolist()) == (lon, columns)
