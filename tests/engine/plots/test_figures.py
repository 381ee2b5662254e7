from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text

import ctc_engine as ctc
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.plots import classification_figure, evaluation_figure, render, styled
from ctc_engine.plots.elements import style
from ctc_engine.plots.elements.colours import differences, distinct
from ctc_engine.specs.study import StudySpec
from ctc_engine.specs.style import Style
from ctc_engine.text.figures import CLASSIFICATION_FIGURES, EVALUATION_FIGURES
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise, run
from tests.engine.plots.studies import AWKWARD


def draw(study, name, **options):
    return evaluation_figure(name, study.evaluation, study.classifications, **options)


def shaded(axes):
    return axes.collections[0].get_array().filled(np.nan)


def overlaps(figure, monkeypatch):
    """The pairs of upright texts that cover one another when the figure is rendered."""
    boxes, paint = [], Text.draw

    def recording(text, renderer):
        if text.get_visible() and text.get_text() and text.get_rotation() % 90 == 0:
            boxes.append((text.get_text(), text.get_window_extent(renderer).padded(-1)))
        paint(text, renderer)

    monkeypatch.setattr(Text, "draw", recording)
    figure.draw_without_rendering()
    assert boxes
    return [(a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]


@pytest.mark.parametrize("name", CLASSIFICATION_FIGURES)
def test_long_and_awkward_type_names_overlap_nothing(study, name, monkeypatch):
    found = study.classifications["PCT"]
    if name in ("eofs", "scree", "indices"):
        found = ctc.fit(noise(90, 9, 11, 2), "ward", k=3, preprocessing={"pca": 4}, regimes={}).classification
    types = [info.model_copy(update={"name": AWKWARD + " westerly" * info.type**2}) for info in found.types]
    assert overlaps(classification_figure(name, replace(found, types=types)), monkeypatch) == []


@pytest.mark.parametrize("name", sorted(EVALUATION_FIGURES.keys() - {"stability_coarsen"}))
def test_no_text_overlaps_in_an_evaluations_figures(study, name, monkeypatch):
    if name == "choice_of_k":
        study = run_study(noise(90, 5, 6, 1), StudySpec(methods=[{"name": "ward", "k": [2, 3, 4]}]))
    assert overlaps(draw(study, name), monkeypatch) == []


@pytest.mark.filterwarnings("error")  # Matplotlib warns of each letter that it draws as a box.
@pytest.mark.parametrize("name", ["composites", "frequency", "calendar"])
def test_letters_that_the_font_lacks_come_from_an_installed_one(study, name, monkeypatch):
    found, letter = study.classifications["PCT"], "\N{MATHEMATICAL BOLD CAPITAL A}"
    found = replace(found, types=[info.model_copy(update={"name": letter}) for info in found.types])
    with pytest.warns(UserWarning, match="missing from font"):
        render(classification_figure(name, found), "png", 30)
    monkeypatch.setattr(style, "_FALLBACK_FONTS", ["Not installed", "STIXGeneral"])
    render(classification_figure(name, found), "png", 30)


def test_a_label_is_kept_letter_for_letter_in_an_svgs_legend(study):
    svg = render(draw(study, "metrics_by_k"), "svg")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    texts = [node.text.strip() for node in ElementTree.fromstring(svg, parser).iter(ElementTree.Comment)]
    assert AWKWARD.replace("<b>", "&lt;b&gt;") in texts
    assert {"km", "WSD (hPa)"} <= set(texts)


def test_frequency_and_seasonality_show_the_catalogues_shares(study):
    found = study.classifications["PCT"]
    types, months = found.catalogue.types, dates.months(found.catalogue.dates)
    bars = classification_figure("frequency", found).axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(np.bincount(types)[1:] / 5)
    table = shaded(classification_figure("seasonality", found).axes[0])
    assert table[1, 2] == pytest.approx(100 * np.mean(types[months == 3] == 2))
    assert table[1, 12] == pytest.approx(100 * np.mean(types[np.isin(months, [12, 1, 2])] == 2))


@pytest.mark.parametrize(("calendar", "width"), [("standard", 366), ("noleap", 365), ("360_day", 360)])
def test_the_calendar_puts_each_day_in_its_place_and_leaves_gaps_blank(calendar, width):
    days = dates.from_ordinals(np.r_[0:40, 50:400], calendar)
    found = run(replace(noise(390, 3, 3), dates=days, calendar=calendar), "ward", k=3)
    table = classification_figure("calendar", found).axes[0].images[0].get_array()
    assert table.shape == (2, width)
    assert table.mask[0, 40:50].all()
    assert table.compressed().tolist() == found.catalogue.types.tolist()


def test_score_correlations_are_those_of_the_score_maps_and_a_shared_rotation_is_drawn_once(study):
    panel, _ = draw(study, "score_correlations").axes
    model = study.classifications["PCT"].model
    weights = model.preparation.main.weights
    covariance = np.cov(model.rule["scores"] / np.sqrt(weights), aweights=weights)
    expected = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
    assert shaded(panel)[0, 1] == pytest.approx(expected, abs=1e-4)


def test_edr_against_pcr_shows_each_method_and_the_spread_of_runs(study):
    axes, results = draw(study, "edr_pcr").axes[2], study.evaluation.results
    points = {tuple(line.get_xydata()[0]) for line in axes.lines}
    assert {(result.metrics.edr, result.metrics.pcr) for result in results} <= points
    edr = results[2].runs.edr
    across = axes.containers[0].lines[2][0].get_segments()[0][:, 0]
    assert across == pytest.approx([edr.mean - edr.sd, edr.mean + edr.sd])


def test_boxes_stand_at_each_types_quartiles(study):
    boxes = study.evaluation.results[0].separability[0].series[0].anomalies
    axes = draw(study, "boxplots").axes[0]
    drawn = [tuple(path.get_extents().intervaly) for path in axes.collections[1].get_paths()]
    assert drawn == [(box.q1, box.q3) for box in boxes]
    assert axes.get_ylabel() == "°C"


def test_the_region_shows_the_domain_and_the_surface_box(study):
    with styled(Style(projection="equirectangular")):
        patches = draw(study, "region").axes[0].patches
    boxes = [patch.get_path().get_extents().extents.tolist() for patch in patches]
    assert boxes == [[-20, 30, 30, 70], [-10, 40, 5, 50]]


@pytest.mark.parametrize("pair", [("PCT", "km k=3"), ("km k=3", "PCT")])
def test_agreement_gives_shares_of_the_first_of_the_pair(study, pair):
    first, second = (study.classifications[key].catalogue.types for key in pair)
    table = shaded(draw(study, "agreement", pair=pair).axes[0])
    assert table[0, 1] == pytest.approx(100 * np.mean(second[first == 1] == 2))


def test_stability_shows_the_confusion_and_its_recall(study):
    refit, axes = study.evaluation.results[0].stability.every, draw(study, "stability_every").axes[0]
    assert shaded(axes) == pytest.approx(100 * np.array(refit.confusion))
    assert axes.get_title("right") == f"macro recall {refit.macro_recall:.1%}"


@pytest.mark.parametrize(
    ("attempt", "why"),
    [
        (lambda study: draw(study, "pie"), "edr_pcr"),
        (lambda study: draw(study, "stability_coarsen"), "a pattern needs 3 x 3"),
        (lambda study: draw(study, "agreement", pair=("PCT", "PCT")), "two different"),
        (
            lambda study: classification_figure("score_correlations", study.classifications["km k=3"]),
            "rotated",
        ),
        (lambda study: classification_figure("spells", study.classifications["PCT"], type=1), "composites"),
    ],
)
def test_a_figure_that_does_not_apply_says_why(study, attempt, why):
    with pytest.raises(InputError, match=why) as raised:
        attempt(study)
    assert raised.value.code == "figure_not_available"


def test_36_colours_and_white_stay_apart_without_red_green_sight():
    colours = np.vstack([distinct(36), np.ones(3)])
    assert differences(colours, colours)[np.triu_indices(37, 1)].min() > 0.05
    assert differences(np.array([[0.8, 0.3, 0.2]]), np.array([[0.45, 0.55, 0.2]])) < 0.05
