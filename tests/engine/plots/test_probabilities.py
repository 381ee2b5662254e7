import pytest

from ctc_engine.plots import classification_figure, render
from ctc_engine.specs.forecast import ForecastDay, ForecastRun
from tests.engine.plots.studies import AWKWARD


def day(lead, shares, usual):
    shares, usual = (dict(zip("1234", row, strict=True)) for row in (shares, usual))
    facts = {"type": 1, "members": 4, "member_types": {}, "outliers": 0, "flags": []}
    date = f"2001-03-0{lead + 1}"
    return ForecastDay(date=date, lead_days=lead, probabilities=shares, climatology=usual, **facts)


def test_each_day_is_a_stack_on_its_date_and_the_climate_stands_apart(study):
    days = [day(1, [0.75, 0, 0.25, 0], [0.2, 0.8, 0, 0]), day(3, [0, 1, 0, 0], [0.4, 0.6, 0, 0])]
    run = ForecastRun(start="2001-03-01T00:00", days=days)
    figure = classification_figure("probabilities", study.classifications["PCT"], run=run, system=AWKWARD)
    (axes,) = figure.axes
    names = {tick.get_position()[0]: tick.get_text() for tick in axes.get_xticklabels()}
    assert names == {0: "2 Mar", 2: "4 Mar", 4: "Climate"}
    bars = [(bar.get_center()[0], bar.get_y(), bar.get_height()) for bar in axes.patches]
    expected = [(0, 0, 75), (0, 75, 25), (2, 0, 100), (4, 0, 30), (4, 30, 70)]
    assert bars == [pytest.approx(bar) for bar in expected]
    assert render(figure, "png", 50).startswith(b"\x89PNG")
