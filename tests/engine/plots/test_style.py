"""Projections, shading, stippling and layout, and the settings that steer them."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.text import Text
from pydantic import ValidationError

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.plots import classification_figure, evaluation_figure, render, styled
from ctc_engine.plots.elements.projections import Projection
from ctc_engine.plots.elements.shading import Shading
from ctc_engine.plots.elements.sheet import cells, inches, sheet
from ctc_engine.specs.base import Region
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.style import Style
from ctc_engine.text.places import mean_key, series
from tests.engine.fields import noise, run
from tests.engine.plots.test_composites import contours, on_grid, one_map
from tests.engine.plots.test_figures import draw, overlaps


def drawn(found, name="composites", maps=None, **style):
    with styled(Style(**style)):
        return classification_figure(name, found, maps=maps)


def letters(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts if text.get_gid() == "letter"]


@pytest.mark.parametrize(
    ("box", "cone"),
    [
        ((-15, 5, 35, 47.5), 0),
        ((-180, 180, -90, 90), 0),
        ((-180, 180, 0, 25), 0),
        ((-80, 40, 30, 90), np.sin(np.pi / 3)),
        ((110, 200, -50, -10), -0.5),
        ((-180, 180, 20, 90), 1),
        ((-60, 60, 60, 90), 1),
        ((-180, 180, -80, -30), -1),
    ],
)
def test_the_domain_chooses_its_projection(box, cone):
    assert Projection.of("auto", *box).cone == pytest.approx(cone)


def test_the_conic_projection_gives_snyders_worked_example():
    """Map Projections: A Working Manual (1987), for the sphere: parallels 33 and 45, origin 23N 96W."""
    project, scale = Projection(0.6304777, -96), 1.9550002
    assert scale * (project(-75, 35) - project(-96, 23)) == pytest.approx([0.2966785, 0.2462112], abs=1e-6)


@pytest.mark.parametrize("cone", [0.3, 1, -0.7, -1])
def test_a_map_keeps_angles_is_not_mirrored_and_inverts(cone):
    project, rng = Projection(cone, 200), np.random.default_rng(0)
    lon, lat = rng.uniform(30, 370, 50), np.sign(cone) * rng.uniform(-20, 89, 50)
    here = project(lon, lat)
    east, north = project(lon + 1e-6 / np.cos(np.radians(lat)), lat) - here, project(lon, lat + 1e-6) - here
    assert 1e8 * north == pytest.approx(1e8 * np.array([-east[1], east[0]]), abs=1e-4)
    assert np.array(project.inverse(*here)) == pytest.approx(np.array([lon, lat]))


@pytest.mark.parametrize(
    ("lat", "lon"),
    [(range(20, 91, 5), range(-180, 180, 10)), (range(-70, -19, 5), range(120, 241, 5))],
    ids=["hemisphere", "south"],
)
def test_projected_lines_lie_where_the_map_has_their_values(lat, lon, monkeypatch):
    found, figure, axes = one_map(on_grid(lat, lon), "auto")
    project = Projection.of("auto", lon[0], lon[-1] + 10 * (lon[0] == -180), lat[0], lat[-1])
    mean, lines = found.composites()["mean"].sel(type=2), contours(axes, filled=False)
    errors = []
    for level, path in zip(lines.levels, lines.get_paths(), strict=True):
        for east, north in zip(*project.inverse(*path.vertices[::40].T), strict=True):
            errors.append(mean.interp(lon=east, lat=north) - level)
    assert project.cone and np.nanmean(np.abs(errors)) < 0.03 * mean.std()
    assert any(text.get_text().endswith("°S" if lat[0] < 0 else "°N") for text in axes.texts)
    assert overlaps(figure, monkeypatch) == []


def test_white_lies_about_zero_and_the_bar_points_only_where_values_pass_it():
    usual = Shading.of(np.array([-3.0, np.nan, 7.5]))
    assert usual.edges.tolist() == [*range(-8, 0), *range(1, 9)] and usual.extend == "neither"
    white = (usual.colours == 1).all(axis=1)
    assert white.nonzero()[0].tolist() == [np.searchsorted(usual.edges, 0)]
    with styled(Style(levels="-4,0,2")):
        own = Shading.of(np.array([-3.0, 7.5]))
    red, blue = own.colours[:, 0], own.colours[:, 2]
    assert (own.extend, (red > blue).tolist()) == ("max", [False, False, True, True])


def test_rain_is_a_share_of_normal_without_lines_and_is_stippled_where_significant(study):
    found = study.classifications["PCT"]
    rain = replace(noise(500, 9, 11), quantity=Quantity(name="precipitation", units="mm/day"))
    maps = found.composites(rain)
    maps["mean"][:], maps["anomaly"][:] = 3, 1
    maps["significant"] = (maps["lon"] >= 10) & (maps["lat"] >= 50) & (maps["type"] == 1)
    maps["significant"] = maps["significant"].transpose("type", "lat", "lon")
    first, second, *_, bar = drawn(found, maps=maps).axes
    bands = contours(first, filled=True)
    (band,) = [number for number, path in enumerate(bands.get_paths()) if len(path.vertices)]
    assert bands.levels[band - 1] < 150 < bands.levels[band]
    assert "% of normal" in bar.get_ylabel() and "Lines" not in bar.get_ylabel()
    lon, lat = Projection.of("auto", -20, 30, 30, 70).inverse(*first.lines[-1].get_xydata().T)
    assert [lon.min(), lon.max(), lat.min(), lat.max()] == pytest.approx([7.5, 30, 47.5, 70], abs=0.5)
    assert not len(second.lines[-1].get_xydata())


def test_a_style_sets_levels_lines_columns_width_and_letters(study):
    found = study.classifications["PCT"]
    found = replace(found, types=[found.types[0].model_copy(update={"name": "High"}), *found.types[1:]])
    assert letters(drawn(found)) == ["(a)", "(b)", "(c)", "(d)"]
    figure = drawn(found, levels=[-2, -1, 1, 2], interval=0.5, columns=1, width=3, letters=False)
    first = figure.axes[0]
    assert contours(first, filled=True).levels.tolist() == [-2, -1, 1, 2]
    assert set(np.diff(contours(first, filled=False).levels)) == {0.5}
    assert len({axes.get_position().x0 for axes in figure.axes[:4]}) == 1
    assert (inches(first)[0], letters(figure), first.get_title("left")) == (pytest.approx(3), [], "1: High")


def test_a_narrow_sheet_has_two_maps_in_a_row_under_their_key_and_fits_a_phone(study):
    for found in (
        one for one in study.classifications.values() if one.model.spec.method.name in ("pct", "som")
    ):
        figure = drawn(found, width=3.3, letters=False)
        *maps, bar = (axes.get_position() for axes in figure.axes)
        assert len({box.x0 for box in maps}) == 2
        assert bar.y0 > max(box.y1 for box in maps)
        # 358 pixels show it, so a point of text must be more than a pixel.
        assert 72 * figure.get_tightbbox().width < 358 / 1.2


@pytest.mark.parametrize("size", [0.3, 14, 150, 2300])
def test_the_numbers_of_a_narrow_key_stand_apart(size):
    with styled(Style(width=3.3)):
        figure, panels = sheet(cells(1, 1), (1, 1))
        Shading.of(np.array([-size, size], float)).bar(panels, "")
    labels = figure.axes[-1].get_xticklabels()
    assert len(labels) >= 4
    assert all(a.get_window_extent().x1 + 4 < b.get_window_extent().x0 for a, b in pairwise(labels))


@pytest.mark.parametrize("name", ["frequency", "seasonality", "spells", "transitions", "calendar"])
def test_a_named_type_keeps_its_number(study, name):
    found = study.classifications["PCT"]
    found = replace(found, types=[found.types[0].model_copy(update={"name": "High"}), *found.types[1:]])
    texts = {text.get_text() for text in drawn(found, name).findobj(Text)}
    assert "1: High" in texts
    assert "High" not in texts


def test_the_south_is_never_a_negative_north():
    box = Region(south=-60, north=-20.5, west=350, east=30)
    assert f"{box}" == "60°S to 20.5°S, 10°W to 30°E"
    assert mean_key(box) == "mean over latitudes -60 to -20.5, longitudes 350 to 30"
    assert series(mean_key(box), box) == f"mean over {box}"
    assert (series("-60, -10", box), series("-60, -10", None)) == ("60°S 10°W", "-60, -10")


@pytest.mark.parametrize(
    ("name", "style", "why"),
    [
        ("frequency", {"levels": [1, 2]}, "`levels` does not apply"),
        ("calendar", {"projection": "polar"}, "`projection` does not apply"),
        ("composites", {"interval": 1e-9}, "Raise it"),
        ("composites", {"columns": 4, "width": 2}, "no room"),
        ("composites", {"columns": 1, "width": 20}, "inches tall"),
        ("composites", {"levels": [2, 1]}, "greater than the one before"),
        ("composites", {"levels": "1,nan"}, "finite"),
    ],
)
def test_a_style_that_cannot_be_heeded_is_refused(study, name, style, why):
    with pytest.raises((InputError, ValidationError), match=why):
        drawn(study.classifications["PCT"], name, **style)


def test_a_globe_has_no_polar_map():
    with pytest.raises(InputError, match="one side of the equator"):
        one_map(on_grid(range(-90, 91, 30), range(-180, 180, 30)), "polar")


def test_a_pdf_embeds_truetype_fonts_and_no_date(study, tmp_path):
    figure = drawn(study.classifications["PCT"], "frequency")
    figure.savefig(tmp_path / "own.pdf")
    for pdf in render(figure, "pdf"), (tmp_path / "own.pdf").read_bytes():
        assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert b"CreationDate" not in render(figure, "pdf")


def test_a_winter_is_one_row_of_the_calendar():
    field = replace(noise(800, 3, 3), dates=dates.from_ordinals(np.arange(800), "standard"))
    found = run(field, "ward", k=3, selection={"months": [12, 1, 2]})
    axes = drawn(found, "calendar").axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1999/00", "2000/01", "2001/02"]
    assert [label.get_text() for label in axes.get_xticklabels()[:3]] == ["Dec", "Jan", "Feb"]
    winter = (found.catalogue.dates >= 2000_12_01) & (found.catalogue.dates < 2001_03_01)
    assert axes.images[0].get_array()[1, :90].tolist() == found.catalogue.types[winter].tolist()


def test_boxes_show_their_counts_and_extremes(study):
    boxes = study.evaluation.results[0].separability[0].series[0].anomalies
    axes = draw(study, "boxplots").axes[0]
    marked = {line.get_marker(): list(line.get_ydata()) for line in axes.lines}
    assert (marked["v"], marked["^"]) == ([box.minimum for box in boxes], [box.maximum for box in boxes])
    assert {str(box.count) for box in boxes} <= {text.get_text() for text in axes.texts}


def test_a_classification_keeps_its_marker(study):
    def looks(name):
        lines = evaluation_figure(name, study.evaluation, study.classifications).axes[name != "edr_pcr"].lines
        values = {line: line.get_xdata() if name == "edr_pcr" else line.get_ydata() for line in lines}
        return {edr: (line.get_marker(), str(line.get_color())) for line in lines for edr in values[line]}

    by_k, scores = looks("metrics_by_k"), looks("edr_pcr")
    drawn = {by_k.pop(one.criteria["edr"].mean) for one in study.evaluation.chance}
    assert len(drawn) == 1 and len(set(by_k.values()) - drawn) == 4
    assert all(by_k[one.metrics.edr] == scores[one.metrics.edr] for one in study.evaluation.results)


def test_coordinates_are_read_with_their_side():
    assert str(Region(south=-60, north=0, west=170, east=-65.5)) == "60°S to 0°, 170°E to 65.5°W"
