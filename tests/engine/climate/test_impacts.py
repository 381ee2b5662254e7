from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pydantic import ValidationError
from scipy import stats
from sklearn.metrics import brier_score_loss
from statsmodels.stats.multitest import multipletests

from ctc_engine.climate.impacts.distributions import distributions
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.evaluation.separability import Surface
from ctc_engine.interface.data import read
from ctc_engine.prediction.expected_impact import expected
from ctc_engine.specs.impact import QUANTILES, ImpactSpec
from tests.engine.climate.synthetic_impacts import K, days_of, halves, impact_of, rates, types_of, weather_of
from tests.engine.fields import catalogue_of, part_of, without_annual_cycle


def case(kind, years=14, gaps=False):
    rng = np.random.default_rng(1)
    catalogue = types_of(rng, years)
    weather = weather_of(rng, years, kind, 3, 0.3 * (catalogue.types[:, None] == 3))
    if gaps:
        weather.values[:500, 0] = weather.values[rng.random(len(weather.dates)) < 0.1, 0] = np.nan
    return catalogue, weather


def frame_of(catalogue, weather):
    """The first series, by pandas."""
    days = pd.DataFrame({"type": catalogue.types, "value": weather.values[:, 0].astype(float)})
    days["month"], days["year"] = dates.months(weather.dates), dates.season_years(weather.dates)
    days["anomaly"] = without_annual_cycle(weather.values, weather.dates)[:, 0]
    days["anomaly"] -= days.groupby("month").anomaly.transform("mean")
    return days.set_index(weather.dates).dropna()


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("kind", ["temperature", "rain"])
def test_the_tables_are_those_of_pandas_and_scikit_learn(kind, gaps):
    catalogue, weather = case(kind, gaps=gaps)
    found, days = impact_of(catalogue, weather, periods=halves(14)), frame_of(catalogue, weather)
    table, test, change = found.table.loc["40, 0"], found.tests.iloc[0], found.change.iloc[0]
    if kind == "rain":
        days["event"] = days.value > days.value[days.value >= 1].quantile(0.9)
        np.testing.assert_allclose(table.rain_share, days.groupby("type").value.sum() / days.value.sum())
    else:
        days["event"] = days.anomaly > days.groupby("month").anomaly.transform("quantile", 0.9)
    days["usual"] = days.groupby("month").event.transform("mean")
    means = days.groupby("type").mean()
    assert table.days.tolist() == days.groupby("type").size().tolist()
    np.testing.assert_allclose(table[["mean", "anomaly"]], means[["value", "anomaly"]], atol=1e-5)
    np.testing.assert_allclose(table.event_share, means.event)
    np.testing.assert_allclose(table.risk_ratio, means.event / means.usual)
    assert test.explained_variance == pytest.approx(smf.ols("anomaly ~ C(type)", days).fit().rsquared, 1e-4)

    def brier(by):
        chances = pd.concat(
            own[by].map(days[days.year != year].groupby(by).event.mean())
            for year, own in days.groupby("year")
        )
        return brier_score_loss(days.event, chances)

    days["all"] = 0  # A percentile for the time of year leaves the months nothing to tell.
    reference = brier("month" if kind == "rain" else "all")
    assert test.brier_skill == pytest.approx(1 - brier("type") / reference)
    periods = days[days.index < 19880101], days[days.index >= 19880101]
    (f, x), (g, y) = (
        (one.type.value_counts(normalize=True), one.groupby("type").anomaly.mean()) for one in periods
    )
    parts = [((g - f) * x).sum(), (f * (y - x)).sum(), ((g - f) * (y - x)).sum()]
    np.testing.assert_allclose(change[["frequency", "within", "combined"]].astype(float), parts, atol=1e-5)
    assert change.total == pytest.approx(periods[1].anomaly.mean() - periods[0].anomaly.mean(), abs=1e-5)
    assert change.total == pytest.approx(change.frequency + change.within + change.combined, abs=1e-12)
    np.testing.assert_allclose(found.tests.p_adjusted, multipletests(found.tests.p, method="fdr_bh")[1])
    assert (
        found.table.significant.tolist() == multipletests(found.table.anomaly_p, method="fdr_bh")[0].tolist()
    )


def test_the_intervals_are_those_of_scipys_bootstrap_of_years():
    catalogue, weather = case("temperature", 30)
    days = frame_of(catalogue, weather)
    cells = days.groupby(["year", "month", "type"]).anomaly.agg(["sum", "size"]).to_xarray().fillna(0)

    def anomalies(years):
        sums, sizes = (cells[name].values[years].sum(axis=0) for name in ("sum", "size"))
        return (sums.sum(axis=0) - sums.sum(axis=1) / sizes.sum(axis=1) @ sizes) / sizes.sum(axis=0)

    error = stats.bootstrap(
        [np.arange(31)], anomalies, n_resamples=2000, method="basic", rng=0
    ).standard_error
    table = impact_of(catalogue, weather).table.loc["40, 0"]
    width = 2 * stats.t.ppf(0.975, 29) * np.sqrt(30 / 29) * error
    np.testing.assert_allclose(table.anomaly_high - table.anomaly_low, width, rtol=0.08)


def test_p_is_that_of_scipys_test_of_every_order_of_six_winters():
    catalogue, weather = case("temperature", 7)
    winter = np.isin(dates.months(weather.dates), [12, 1, 2]) & (weather.dates % 10_000 != 229)
    winter &= (weather.dates >= 19811201) & (weather.dates < 19871201)
    catalogue, weather = catalogue.only(winter), part_of(weather, winter)
    spec = ImpactSpec(by="point")
    values = Sample(catalogue, K, Surface("", weather, spec), spec).weather(slice(3)).anomalies
    members = np.eye(K)[catalogue.types - 1]
    for series, p in zip(values.T, impact_of(catalogue, weather).tests.p, strict=True):

        def between(order, series=series):
            return ((series.reshape(6, 90)[order].ravel() @ members) ** 2 / members.sum(0).clip(1)).sum()

        exact = stats.permutation_test(
            [np.arange(6)], between, permutation_type="pairings", alternative="greater"
        )
        assert p == pytest.approx(exact.pvalue, abs=0.045)


@pytest.mark.parametrize("years", [10, 30])
@pytest.mark.parametrize("kind", ["temperature", "rain"])
def test_with_no_effect_tests_reject_one_in_twenty_and_intervals_cover(kind, years):
    found = rates(kind, years, 8, 96)
    assert found.pop("tables with any significant") <= 0.25
    assert found.pop("tables with any risk_ratio_significant") <= 0.25
    for name, share in found.items():
        low, high = (0.025, 0.075) if name.endswith("p") else (0.92, 0.98)
        assert low <= np.mean(share) <= high, name
        assert name.endswith("p") or np.min(share) >= 0.9, name


@pytest.mark.parametrize("kind", ["temperature", "rain"])
def test_planted_effects_are_found_and_covered(kind):
    found = rates(kind, 14, 12, 32, planted=True)
    assert found["p"] == 1
    assert found["anomaly_p"][[0, 2]].min() > 0.99
    for name in "anomaly", "risk_ratio", "total", "within":
        assert 0.9 <= np.mean(found[name]) <= 0.98, name


@pytest.mark.parametrize("kind", ["temperature", "rain"])
def test_types_that_do_nothing_have_no_skill(kind):
    rng = np.random.default_rng(3)
    skill = impact_of(types_of(rng, 14), weather_of(rng, 14, kind, 64)).tests.brier_skill
    assert skill.mean() < 0
    assert (skill > 0).mean() < 0.25


def test_one_calendar_year_has_no_other_year_to_be_foretold_from():
    assert impact_of(*case("temperature", 1)).tests.brier_skill.isna().all()


def test_a_limit_in_kelvins_that_every_day_passes_is_said():
    found = impact_of(*case("temperature"), event={"below": 273.15})
    assert found.summary.notes == ["Each series has an event on every day, so no type can raise its risk."]


def test_the_findings_of_a_grid_name_the_widest_types_first_and_only_significant_risks():
    rng = np.random.default_rng(4)
    catalogue, weather = types_of(rng, 20), weather_of(rng, 20, "temperature", 12)
    weather.values[:, :4] += 9 * (catalogue.types[:, None] == 3)
    weather.values[:, 4:] += 2 * (catalogue.types[:, None] == 4)
    found = impact_of(catalogue, weather)
    told, risks = " ".join(findings(found)), found["risk_ratio"][3, 4:]
    assert "above all, type 4 (at 8 grid points) and type 3 (at 4 grid points)" in told
    assert f"type 4: at 8 grid points, where it is {risks.min():.1f} to {risks.max():.1f} times" in told


@pytest.mark.parametrize("day", ["03-02", "05-30"])
def test_the_expected_chance_of_a_fixed_temperature_is_that_of_the_date(day):
    rng, spec = np.random.default_rng(5), ImpactSpec(event={"below": 12})
    catalogue, weather = types_of(rng, 30), weather_of(rng, 30, "temperature", 1)
    normal = 14 - 9 * np.cos(2 * np.pi * pd.Timestamp(f"2021-{day}").day_of_year / 365.25)
    weather.values[:] = 14 - 9 * days_of(30)[1] + 3 * rng.standard_normal(weather.values.shape)
    found = distributions(Sample(catalogue, K, Surface("", weather, spec), spec))
    forecast = SimpleNamespace(date=f"2021-{day}", probabilities={"4": 1}, calibrated=None)
    (mixed,) = expected([forecast], found)
    chance = stats.norm.cdf(12, normal, 3)
    assert [mixed.event_chance, mixed.usual_event_chance] == pytest.approx([chance, chance], abs=0.03)


def test_one_effect_in_a_long_table_is_found_at_its_lag_alone():
    rng = np.random.default_rng(2)
    catalogue, weather = types_of(rng, 20), weather_of(rng, 20, "temperature", 40)
    weather.values[10:, 7] += 2 * (catalogue.types[:-10] == 4)
    assert impact_of(catalogue, weather, lag=10).table.query("significant").anomaly.idxmax() == ("40, 0.7", 4)
    assert not impact_of(catalogue, weather, lag=-10).table.significant["40, 0.7"].any()


def test_a_change_goes_to_its_cause_even_if_a_type_is_new():
    catalogue, weather = case("temperature", 20)
    late = weather.dates >= 19910101
    types = np.where(late & (np.arange(len(late)) % 5 == 0), K + 1, catalogue.types)
    weather.values[:] = 0.1 * weather.values[:, :1]
    weather.values[:, 0] += 10 * (types == K + 1)
    weather.values[:, 1] += 2 * late
    found = impact_of(catalogue_of(types, weather.dates), weather, K + 2, periods=halves(20))
    np.testing.assert_allclose(found.change[["frequency", "within"]], [[2, 0], [0, 2], [0, 0]], atol=0.1)
    assert found.change.total_significant.tolist()[:2] == [True, True]
    empty = found.table.xs(K + 2, level="type")
    assert (empty.days == 0).all()
    assert empty[["mean", "anomaly", "risk_ratio", "anomaly_p"]].isna().all(axis=None)


def test_months_go_by_the_day_of_the_type_and_a_limit_is_not_passed_by_rounding():
    catalogue, weather = case("temperature")
    whole = weather.values.round()
    weather = replace(weather, values=(whole + np.float32(273.15)) - np.float32(273.15) + np.float32(1e-5))
    rows = np.flatnonzero(dates.months(weather.dates) == 7)
    for event, passed in ({"above": 25}, whole > 25), ({"below": 20}, whole < 20):
        table = impact_of(catalogue, weather, months=[7], lag=3, event=event).table.loc["40, 0"]
        shares = pd.Series(passed[rows + 3, 0]).groupby(catalogue.types[rows]).mean()
        np.testing.assert_allclose(table.event_share[shares.index], shares)


def test_chosen_dates_are_set_against_all_days():
    catalogue, weather = case("temperature")
    days = frame_of(catalogue, weather)
    hot = (days.anomaly > 3).to_numpy()
    found = impact_of(catalogue.only(hot), weather)
    np.testing.assert_allclose(
        found.table.anomaly["40, 0"], days[hot].groupby("type").anomaly.mean(), atol=0.05
    )
    assert "without a type" in found.summary.notes[-1]


def test_what_cannot_be_measured_is_left_out_and_said():
    catalogue, weather = case("rain")
    weather.values[:, 0], weather.values[:, 1], weather.values[1826:, 2] = np.nan, 0, np.nan
    found = impact_of(catalogue, weather, periods=halves(14))
    assert found.tests.p.isna().all()
    assert found.table[["anomaly_p", "risk_ratio_low"]].isna().all(axis=None)
    assert found.change.total.isna().tolist() == [True, False, True]
    assert "over a tenth" in found.summary.notes.pop(2)
    assert [note.split(" has ")[1][:8] for note in found.summary.notes[:3]] == [
        "no weath",
        "under 6 ",
        "no event",
    ]
    assert found.listed().tests[0].p is None


def test_the_two_real_stations_whose_rain_changes_its_units_are_named(shared):
    stations = read(shared / "data/surface/spain_stations_precip.txt", quantity="precipitation", units="mm")
    found = impact_of(catalogue_of(stations.dates % 3 + 1, stations.dates), stations, 3)
    jumps = {"SP000008027": 2005.5, "SP000008215": 1999.5}  # Each has one year between its two levels.
    assert found.tests.break_year.dropna().to_dict() == pytest.approx(jumps, abs=0.5)
    assert "(SP000008027, SP000008215) have a jump" in found.summary.notes[0]
    mean = impact_of(catalogue_of(stations.dates % 3 + 1, stations.dates), stations, 3, by="mean")
    assert mean.summary.notes == found.summary.notes[:1]
    assert impact_of(*case("rain", 30)).tests.break_year.isna().all()


def test_the_distributions_are_those_of_numpy():
    catalogue, weather = case("temperature", gaps=True)
    spec, days = ImpactSpec(by="point"), frame_of(catalogue, weather)
    series = distributions(Sample(catalogue, K, Surface("", weather, spec), spec)).series[0]
    own, found = days.query("month in (3, 4, 5) and type == 2"), series.by_type["MAM"][2]
    assert (found.days, found.mean) == (len(own), pytest.approx(own.value.mean()))
    np.testing.assert_allclose(found.quantiles, own.value.quantile(QUANTILES), atol=1e-4)
    np.testing.assert_allclose(found.anomaly_quantiles, own.anomaly.quantile(QUANTILES), atol=1e-4)
    assert series.all_types["JJA"].event_share == pytest.approx(0.1, abs=0.005)
    assert series.normals["01-01"] == pytest.approx(5, abs=1)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"months": [7]}, "Choose from months 1, 2"),
        ({"periods": [{"end": "1970-01-01"}, {"start": "1971-01-01"}]}, "The first of `periods` has no day"),
        ({"periods": [{"end": "1990-01-01"}, {"start": "1985-01-01"}]}, "overlap"),
        ({"event": {"above": 1, "below": 0}}, "give one of"),
        ({"event": {"above_percentile": 0.9}}, "write 90"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(fields, words):
    catalogue, weather = case("rain", 2)
    with pytest.raises((InputError, ValidationError), match=words):
        impact_of(catalogue.only(dates.months(catalogue.dates) < 3), weather, **fields)
