from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from scipy.stats import rankdata
from statsmodels.api import OLS

from ctc_engine.data.stations import Stations
from ctc_engine.errors import InputError
from ctc_engine.evaluation.separability import Surface, separability
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.evaluation import SurfaceSpec
from tests.engine.fields import catalogue_of, field_of, without_annual_cycle

TYPES = np.random.default_rng(0).integers(1, 4, 300)
RAIN = np.random.default_rng(1).exponential(TYPES[:, None, None], (300, 3, 4)).astype("f4")


def rain(maps=RAIN):
    return field_of(maps, quantity=Quantity(name="precipitation", units="mm/day"))


def test_a_box_mean_is_split_by_type_on_the_common_days():
    catalogue = catalogue_of(TYPES[50:], rain().dates[50:])
    spec = SurfaceSpec(region={"south": 45, "north": 70, "west": -20, "east": 0})
    (found,) = separability(catalogue, Surface("rain", rain(RAIN[:280]), spec)).series
    types = TYPES[50:280]
    values = np.average(RAIN[:280, 1:, :2].mean(axis=2, dtype="f8"), 1, np.cos(np.radians([50, 70])))
    values, anomalies = values[50:], without_annual_cycle(values, rain().dates[:280], harmonics=2)[50:]
    raw, explained = (OLS(one, pd.get_dummies(types) * 1.0).fit().rsquared for one in (values, anomalies))
    assert (found.raw_explained_variance, found.explained_variance) == pytest.approx((raw, explained))
    ranks = pd.Series(rankdata(anomalies)).groupby(types).agg(["mean", "size"])
    h = 12 / (230 * 231) * (ranks["size"] * (ranks["mean"] - 115.5) ** 2).sum()
    assert (found.kruskal_h, found.kruskal_p) == (pytest.approx(h), None)
    for box in found.types:
        assert box.anomaly == pytest.approx(anomalies[types == box.type].mean() - anomalies.mean())
        group = values[types == box.type]
        (theirs,) = boxplot_stats(group)
        assert (box.count, box.wet_frequency) == (len(group), np.mean(group >= 1))
        assert (box.mean, box.whisker_low, box.q1, box.median, box.q3, box.whisker_high) == pytest.approx(
            [theirs[key] for key in ("mean", "whislo", "q1", "med", "q3", "whishi")]
        )


def test_each_point_is_a_series_and_missing_values_enter_no_mean():
    field = rain()
    field.values[:100, 0] = field.values[:, 1] = np.nan
    found = separability(catalogue_of(TYPES, field.dates), Surface("rain", field, SurfaceSpec(by="point")))
    assert [series.days for series in found.series] == [200, 0] + [300] * 10
    assert found.series[0].name == "30, -20"
    assert found.series[0].types[0].mean == pytest.approx(RAIN[100:, 0, 0][TYPES[100:] == 1].mean())


def test_days_of_another_calendar_are_not_the_same_days():
    with pytest.raises(InputError, match="no day in common"):
        separability(catalogue_of(TYPES, rain().dates), Surface("rain", replace(rain(), calendar="noleap")))


def stations(values, name):
    days = field_of(np.zeros((len(values), 2, 2))).dates
    return Stations(
        values.astype("f4"), ("a", "b", "c"), days, "standard", Quantity(name=name, units=""), name
    )


@pytest.mark.parametrize("name", ["temperature", "precipitation"])
def test_the_mean_of_stations_does_not_depend_on_which_report(name):
    weather = np.random.default_rng(2).exponential(3, (1095, 1)) + np.linspace(0, 4, 1095)[:, None]
    summer = pd.date_range("2001", periods=1095).month.isin([6, 7, 8])[:, None]
    climates = np.where(summer, [1, 9, 30], [2, 5, 12])
    whole = weather + climates if name == "temperature" else weather * climates
    gappy = whole.copy()
    gappy[:500, 2] = gappy[900:, 0] = np.nan
    (mean,) = Surface(name, stations(gappy, name), SurfaceSpec(by="mean")).series.values()
    assert mean == pytest.approx(whole.mean(axis=1), rel=1e-4)


def test_the_mean_of_stations_that_all_report_is_their_plain_mean():
    (mean,) = Surface(
        "rain", stations(RAIN[:, 0, :3], "precipitation"), SurfaceSpec(by="mean")
    ).series.values()
    assert mean == pytest.approx(RAIN[:, 0, :3].mean(axis=1), rel=1e-5)


def test_stations_have_no_region():
    spec = SurfaceSpec(region={"south": 45, "north": 70, "west": -20, "east": 0})
    with pytest.raises(InputError, match="Leave out its `region`"):
        Surface("rain", stations(RAIN[:, 0, :3], "precipitation"), spec)
