import numpy as np
import pytest

import ctc_engine as ctc
from ctc_engine.classification import composites
from ctc_engine.errors import InputError
from ctc_engine.synthetic import pressure
from ctc_engine.workflows.predicting import map_of
from tests.engine.plots.test_composites import contours

MAPS = pressure("2001-01-01", 760, step=5)


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(MAPS[:120], "ward", k=3)


@pytest.mark.parametrize(
    "preprocessing",
    [{"anomaly": "none"}, {"anomaly": "mean"}, {"anomaly": "seasonal", "detrend": "point", "low_pass": 5}],
)
def test_a_types_days_average_to_its_composites(preprocessing):
    selection = {"coarsen": 2, "months": [1], "region": {"south": 40, "north": 70, "west": -30, "east": 20}}
    one = ctc.fit(MAPS, "ward", k=3, preprocessing=preprocessing, selection=selection)
    found, catalogue = one.classification, one.classification.catalogue
    days = [
        composites.of_day(found.model, catalogue, date, map_of(found, one.field, date))
        for date in catalogue.dates[catalogue.types == 3].tolist()
    ]
    wanted = one.composites().sel(type=3)
    assert np.mean(days, axis=0) == pytest.approx(np.array([wanted["mean"], wanted["anomaly"]]), abs=0.002)


def test_a_new_days_isobars_follow_its_file_on_the_scale_of_the_composites(fitted):
    day = fitted.plot_day("2002-01-20", MAPS, projection="equirectangular").axes[0]
    composite = fitted.plot(type=1, projection="equirectangular").axes[0]
    isobars, own = contours(day, filled=False), MAPS.sel(time="2002-01-20") / 100
    drawn = [
        (level, line) for level, lines in zip(isobars.levels, isobars.allsegs, strict=True) for line in lines
    ]
    assert len(drawn) > 5
    for level, line in drawn:
        for lon, lat in line[len(line) // 2 :][:1].round(6):
            assert own.interp(lon=lon, lat=lat, method="cubic") == pytest.approx(level, abs=0.5)
    assert np.diff(isobars.levels)[0] == np.diff(contours(composite, filled=False).levels)[0]
    ours, theirs = contours(day, filled=True), contours(composite, filled=True)
    assert np.array_equal(ours.levels, theirs.levels)
    assert np.array_equal(ours.get_facecolor(), theirs.get_facecolor())
    assert (day.get_xlim(), day.get_ylim()) == (composite.get_xlim(), composite.get_ylim())


def test_a_day_without_a_map_is_refused(fitted, tmp_path):
    with pytest.raises(InputError, match="has no map of 2002-01-20"):
        fitted.plot_day("2002-01-20")
    fitted.save(tmp_path / "model.nc")
    with pytest.raises(InputError, match="A saved model holds no maps"):
        ctc.load(tmp_path / "model.nc").plot_day("2001-01-20")
