"""Our PNG writer and our cropping, against matplotlib's own."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from ctc_engine.plots import classification_figure, render
from ctc_engine.plots.elements.sheet import cells, sheet


@pytest.fixture
def figure():
    figure, (axes,) = sheet(cells(1, 1), (2, 1))
    axes.plot([0, 2, 1], alpha=0.5)
    return figure


def saved(figure, **options):
    figure.savefig(file := BytesIO(), **options)
    Image.open(file).verify()
    return Image.open(file)


@pytest.mark.parametrize("options", [{}, {"dpi": 77.7}, {"transparent": True}, {"facecolor": "red"}])
def test_a_png_has_the_pixels_and_resolution_that_matplotlib_writes(figure, options):
    ours = saved(figure, **options)
    FigureCanvasAgg(figure)
    theirs = saved(figure, **options)
    np.testing.assert_array_equal(ours, theirs)
    assert ours.info["dpi"] == theirs.info["dpi"]


def test_a_png_takes_metadata_and_pillows_options(figure):
    assert saved(figure, metadata={"Title": "Types"}).info["Title"] == "Types"
    assert saved(figure, pil_kwargs={"dpi": (254, 254)}).info["dpi"] == pytest.approx((254, 254))


def test_a_file_holds_what_is_rendered(figure, tmp_path):
    figure.savefig(tmp_path / "figure.png")
    assert (tmp_path / "figure.png").read_bytes() == render(figure, "png")


@pytest.mark.parametrize("name", ["composites", "calendar", "spells"])
def test_the_crop_is_matplotlibs_tight_one(study, name):
    figure = classification_figure(name, study.classifications["PCT"])
    figure.suptitle("A title of the user's own", y=1.2)
    assert saved(figure, dpi=100).size == pytest.approx(
        saved(figure, dpi=100, bbox_inches="tight").size, abs=2
    )


def test_the_user_may_crop_otherwise(figure):
    assert saved(figure, bbox_inches=None).size == pytest.approx(figure.bbox.size, abs=1)
    assert saved(figure, pad_inches=0.6).width == pytest.approx(saved(figure).width + figure.dpi, abs=1)
