from dataclasses import replace

import numpy as np
import pytest
from matplotlib.contour import ContourSet

from ctc_engine.data import coastlines
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.plots import classification_figure, render, styled
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.style import Style
from tests.engine.fields import noise, part_of, run


def on_grid(lat, lon, **changes):
    field = replace(noise(80, len(lat), len(lon), smoothing=2), grid=Grid(np.array(lat), np.array(lon)))
    return replace(field, **changes)


def one_map(field, projection="equirectangular", **style):
    found = run(field, "ward", k=2)
    with styled(Style(projection=projection, **style)):
        figure = classification_figure("composites", found, type=2)
    return found, figure, figure.axes[0]


def contours(axes, filled):
    return next(one for one in axes.collections if isinstance(one, ContourSet) and one.filled == filled)


def test_isobars_follow_the_types_mean_map_and_carry_its_values():
    found, _, axes = one_map(on_grid(np.linspace(30, 70, 40), np.linspace(-20, 30, 50)))
    mean, isobars = found.composites()["mean"].sel(type=2), contours(axes, filled=False)
    drawn = [
        (level, lines[0][0])
        for level, lines in zip(isobars.levels, isobars.allsegs, strict=True)
        if len(lines[0])
    ]
    assert len(drawn) > 3
    for level, (lon, lat) in drawn:
        assert mean.interp(lon=lon, lat=lat) == pytest.approx(level, abs=0.1)
    labels = {float(text.get_text()) for text in isobars.labelTexts}
    assert labels and labels <= set(isobars.levels)
    assert axes.get_title("left") == "Type 2"
    assert axes.get_title("right") == f"{found.types[1].frequency:.1%}"


def test_each_label_gives_the_value_where_it_stands():
    found, _, axes = one_map(on_grid(np.linspace(30, 70, 40), np.linspace(-20, 30, 50)))
    mean, labels = found.composites()["mean"].sel(type=2), contours(axes, filled=False).labelTexts
    assert len({label.get_text() for label in labels}) > 3
    for label in labels:
        lon, lat = label.get_position()
        assert mean.interp(lon=lon, lat=lat) == pytest.approx(float(label.get_text()), abs=0.1)


def test_a_hexagonal_som_is_laid_out_as_its_lattice_and_keeps_an_empty_node():
    found = run(noise(80, 6, 6, smoothing=2), "som", rows=2, cols=3, topology="hexagonal", restarts=1)
    found.catalogue.types[found.catalogue.types == 5] = 4
    panels = classification_figure("composites", found).axes[:6]
    x, y = np.array([axes.get_position().p0 for axes in panels]).T
    assert (x - x[0]) / (x[1] - x[0]) == pytest.approx([0, 1, 2, 0.5, 1.5, 2.5])
    assert y[0] == y[2] > y[3]
    assert panels[4].get_title("right") == "no days"
    assert not any(isinstance(one, ContourSet) for one in panels[4].collections)


def test_a_southern_height_map_runs_across_the_date_line():
    height = Quantity(name="geopotential_height", units="m", level=500)
    _, figure, axes = one_map(on_grid(np.arange(-50, -9, 5), np.arange(160, 201, 5), quantity=height))
    assert {"170°E", "180°", "170°W"} <= {label.get_text() for label in axes.get_xticklabels()}
    assert "30°S" in {label.get_text() for label in axes.get_yticklabels()}
    coasts = axes.lines[0].get_xydata()
    for east_cape_then_samoa in (178.5, -37.7), (187.7, -13.5):
        assert np.nanmin(np.hypot(*(coasts - east_cape_then_samoa).T)) < 0.3
    assert "Geopotential height at 500 hPa" in figure.axes[1].get_ylabel()
    assert "(m)" in figure.axes[1].get_ylabel()


def test_no_coastline_streaks_across_the_globe():
    assert np.nanmax(np.abs(np.diff(coastlines.within(0, 360, -90, 90), axis=0))) < 15


def test_a_global_map_closes_round_the_globe():
    _, _, axes = one_map(on_grid(np.arange(-90, 91, 30), np.arange(-180, 180, 30)))
    shaded = np.vstack([path.vertices for path in contours(axes, filled=True).get_paths()])
    assert np.ptp(shaded, axis=0) == pytest.approx([360, 180])


def test_masked_points_are_not_shaded():
    field = noise(80, 9, 11, smoothing=2)
    field.values[:, 4 * 11 + 5] = np.nan
    paths = contours(one_map(field)[2], filled=True).get_paths()
    corners = np.vstack([path.vertices for path in paths])
    assert np.hypot(*(corners - (5, 50)).T).min() > 3


@pytest.mark.parametrize(("lat", "lon"), [([50], [0, 5, 10]), ([40, 45, 50], [0]), ([90], [0])])
def test_a_grid_of_one_row_or_column_is_drawn_as_a_strip(lat, lon):
    _, figure, axes = one_map(on_grid(lat, lon))
    assert any(len(path) for path in contours(axes, filled=True).get_paths())
    assert render(figure, "png").startswith(b"\x89PNG")


def test_a_type_that_does_not_exist_is_refused(study):
    with pytest.raises(InputError, match="1 to 4"):
        classification_figure("composites", study.classifications["PCT"], type=0)


def test_another_fields_composites_are_drawn_with_its_own_days():
    found = run(noise(100, 6, 7, 1.5), "ward", k=2)
    maps = found.composites(part_of(noise(100, 4, 5, 1), [0]))
    titles = {axes.get_title("right") for axes in classification_figure("composites", found, maps=maps).axes}
    assert {"100.0%", "no days"} <= titles
