"""Our cropping, against matplotlib's own."""

from io import BytesIO

import numpy as np
import pytest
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


def test_what_is_rendered_has_the_pixels_of_what_is_saved(figure):
    np.testing.assert_array_equal(Image.open(BytesIO(render(figure, "png"))), saved(figure))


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
