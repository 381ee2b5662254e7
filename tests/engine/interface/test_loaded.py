"""A saved model, evaluated on data that is given to it."""

import pytest

import ctc_engine as ctc
from ctc_engine import synthetic

MAPS = synthetic.pressure(days=200, step=5)
TRAINING = MAPS[:150]
BOX = {"south": 35, "north": 65, "west": -30, "east": 20}


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(TRAINING, "kmeans", k=3, restarts=2)


@pytest.fixture(scope="module")
def saved(fitted, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.nc"
    fitted.save(path)
    return path


def test_it_scores_as_it_did_before_it_was_saved(fitted, saved):
    before = ctc.evaluate(fitted, stability={"every": 2}).evaluation
    assert ctc.evaluate(ctc.load(saved, TRAINING), stability={"every": 2}).evaluation == before
    assert ctc.evaluate(ctc.load(saved), data=TRAINING, stability={"every": 2}).evaluation == before
    with pytest.raises(ctc.InputError, match="as `data`"):
        ctc.evaluate(ctc.load(saved))


def test_further_days_change_no_metric_but_may_not_enter_a_refit(fitted, saved):
    longer = ctc.load(saved, (MAPS / 100).assign_attrs(units="hPa"))
    assert ctc.evaluate(longer).metrics.ev.item() == pytest.approx(fitted.summary.ev, rel=1e-5)
    with pytest.raises(ctc.InputError, match="2001-01-01 to 2001-05-30"):
        ctc.evaluate(longer, stability={"every": 2})


def test_a_selection_a_sequence_and_further_variables_are_followed(tmp_path):
    other = synthetic.pressure(days=200, step=10, seed=1)
    selection = {"region": BOX, "coarsen": 2, "months": [2, 3, 5], "every": 2}
    fitted = ctc.fit(MAPS, "ward", k=3, others=[other], selection=selection, preprocessing={"sequence": 2})
    fitted.save(path := tmp_path / "model.nc")
    assert ctc.evaluate(ctc.load(path, MAPS, others=[other])).evaluation == ctc.evaluate(fitted).evaluation
    with pytest.raises(ctc.InputError, match="The model is of"):
        ctc.load(path, MAPS)
    with pytest.raises(ctc.InputError, match="2001-02-01"):
        ctc.load(path, MAPS.drop_sel(time="2001-01-31"), others=[other])
    with pytest.raises(ctc.InputError, match="main one"):
        ctc.load(path, others=[other])


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ((TRAINING / 360).rename("tas").drop_attrs(deep=False).assign_attrs(units="K"), "of temperature"),
        (TRAINING[:, 1:], "8 x 15 points"),
        (TRAINING.convert_calendar("noleap"), "noleap"),
        (TRAINING.drop_sel(time="2001-02-03"), "1 of the 150 .* 2001-02-03"),
        (synthetic.pressure(days=150, step=5, seed=1), "other values"),
        (TRAINING.where(TRAINING.time != TRAINING.time[40], TRAINING + 20), "most of all on 2001-02-10"),
    ],
)
def test_other_data_is_refused(saved, data, complaint):
    with pytest.raises(ctc.InputError, match=complaint):
        ctc.load(saved, data)
    with pytest.raises(ctc.InputError, match=complaint):
        ctc.evaluate(ctc.load(saved), data=data)
