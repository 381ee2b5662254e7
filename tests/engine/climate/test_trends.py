"""Trends, complete seasons and transitions, against SciPy, statsmodels and records whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

import ctc_engine as ctc
from ctc_engine.climate.slopes import sen
from ctc_engine.climate.trends import Record, trends
from ctc_engine.data import dates
from ctc_engine.evaluation.transitions import transitions
from ctc_engine.specs.classification import ClassificationSpec
from tests.engine.climate import calibration
from tests.engine.climate.chains import chain, days_of, trends_of, weather


def incomplete(found):
    return [(one.season, one.year) for one in found.seasons if not one.complete]


def test_slopes_intervals_and_p_equal_scipys_with_ties_and_gaps():
    rng = np.random.default_rng(0)
    for _ in range(150):
        years = np.sort(rng.choice(90, rng.integers(6, 60), replace=False))
        values = (rng.normal(size=len(years)) + 0.02 * years).round(rng.choice([0, 1, 9]))
        line = stats.theilslopes(values, years)
        tau, p = stats.kendalltau(years, values)
        expected = line.slope, line.low_slope, line.high_slope, p, tau
        assert sen(years, values) == pytest.approx(expected, rel=1e-9, abs=1e-12)


def test_a_trend_whose_ties_hide_its_slope_is_told_by_its_direction():
    days = days_of(1961, 2010, months=[1])
    types = np.where((days // 10_000 > 2000) & (days % 100 < 10), 2, 1)
    record = Record(days, "standard", types, np.ones(len(days), bool))
    found = trends(record, ClassificationSpec(method={"name": "kmeans", "k": 2}), ["Common", "New"])
    tau = stats.kendalltau(np.arange(50), np.arange(50) >= 40).statistic
    assert found.frequency[1].slope == 0 and found.frequency[1].significant
    assert f"""Type 2 "New" in Jan, rising (Kendall's tau {tau:+.2f}""" in " ".join(found.findings)


def test_further_days_that_were_trained_on_are_said_to_be_left_out():
    maps = weather(np.random.default_rng(0), days_of(2001, 2002))
    found = (
        ctc.fit(maps, "kmeans", k=2, restarts=1, selection={"period": {"end": "2001-12-31"}})
        .trend_study(maps)
        .result
    )
    assert found.added_days == 365 and "Left out 365 days" in found.notes[-1]


def test_a_real_records_trends_equal_those_of_pandas_scipy_and_statsmodels(shared):
    record, region = (
        shared / "data/daily/ncep_iberia_slp_1958-2010.nc",
        {"south": 35, "north": 44, "west": -9, "east": 4},
    )
    fitted = ctc.fit(record, "kmeans", k=6, restarts=10, selection={"region": region})
    ours, types = fitted.trends(), fitted.catalogue.type.astype(int)
    when = types.index
    for season, chosen, year, whole in [
        ("DJF", when.month.isin([12, 1, 2]), when.year + (when.month == 12), slice(1959, 2010)),
        ("JJA", when.month.isin([6, 7, 8]), when.year, slice(1958, 2010)),
        ("year", when.month > 0, when.year, slice(1958, 2009)),  # The last 36 days are missing.
    ]:
        shares = pd.crosstab(year[chosen], types[chosen].values, normalize="index").loc[whole]
        for number, values in shares.items():
            row = ours.loc[season, number]
            assert row.seasons == len(shares)
            assert row.slope == pytest.approx(1000 * stats.theilslopes(values, shares.index).slope)
            assert row.p == pytest.approx(stats.kendalltau(shares.index, values).pvalue)
    tested = ours.dropna(subset="p")
    significant, adjusted, *_ = multipletests(tested.p, method="fdr_bh")
    assert significant.any() and (tested.significant == significant).all()
    np.testing.assert_allclose(tested.p_adjusted, adjusted)


def test_without_an_effect_tests_reject_one_in_twenty_and_intervals_cover():
    found = calibration.of_trends(60, years=20)
    for name in "frequency", "persistence", "transitions":
        assert 0.03 < found[f"{name} rejects"] < 0.07
    assert all(0.9 < found[f"{name} covers"] < 0.98 for name in ("frequency", "persistence"))


def test_planted_trends_in_frequency_and_in_persistence_are_found():
    rng, days = np.random.default_rng(0), days_of(1961, 2010)
    rising = trends_of(days, chain(rng, days, favour=1))
    (row,) = (one for one in rising.frequency if (one.season, one.type) == ("year", 1))
    assert row.significant and row.slope_low > 0
    assert "Type 1 over the year, +" in " ".join(rising.findings)
    lasting = trends_of(days, chain(rng, days, linger=0.3))
    assert all(one.significant and one.slope > 0 for one in lasting.persistence if one.season == "year")
    assert not any(one.significant for one in lasting.frequency)


def test_a_record_whose_gaps_close_grows_no_more_persistent():
    rng, days = np.random.default_rng(0), days_of(1901, 2000)
    kept = rng.random(len(days)) > np.linspace(0.08, 0, len(days))
    types = chain(rng, days, k=3)
    gappy, whole = (
        [one.slope for one in trends_of(days[some], types[some]).persistence[-3:]]
        for some in (kept, slice(None))
    )
    # Spells that ended at each gap would lengthen by about 0.1 days a decade.
    assert gappy == pytest.approx(whole, abs=0.02)


def test_a_lone_december_is_marked_and_moves_no_trend():
    days = days_of(2001, 2010)
    types = chain(np.random.default_rng(0), days)
    found, loaded = trends_of(days, types), trends_of(days, np.where(days >= 2010_12_01, 1, types))
    assert incomplete(found) == [("DJF", 2001), ("DJF", 2011)]
    assert "DJF 2011 (31 of 90 days)" in found.findings[1]
    ours, theirs = (
        [(one.slope, one.p, one.seasons) for one in each.frequency[:5]] for each in (found, loaded)
    )
    assert ours == theirs and ours[0][2] == 9


@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
@pytest.mark.parametrize("every", [1, 7])
def test_a_calendar_or_a_step_leaves_seasons_complete_and_a_gap_does_not(calendar, every):
    days = days_of(1, 8, calendar)[::every]
    days = days[(days < 4_07_01) | (days > 4_07_22)]
    found = trends_of(days, chain(np.random.default_rng(0), days), calendar, every=every)
    assert incomplete(found) == [("DJF", 1), ("DJF", 9), ("JJA", 4), ("year", 4)]
    assert bool(found.persistence) == bool(found.transitions) == (every == 1)


@pytest.mark.parametrize("selection", [{}, {"months": [11, 12, 1, 2, 3]}])
def test_a_long_winter_is_one_year_whether_the_file_or_the_selection_makes_it(selection):
    days = days_of(2001, 2010, months=[11, 12, 1, 2, 3])
    found = trends_of(days, chain(np.random.default_rng(0), days), **selection)
    assert found.months == {"DJF": [12, 1, 2], "MAM": [3], "SON": [11], "year": [11, 12, 1, 2, 3]}
    assert incomplete(found) == [("DJF", 2001), ("DJF", 2011), ("year", 2001), ("year", 2011)]


def test_added_days_count_only_in_the_months_and_on_the_step_of_training():
    days = days_of(2001, 2012)
    trained = (days < 2009_00_00) & np.isin(dates.months(days), [6, 7, 8]) & (np.arange(len(days)) % 5 == 0)
    kept = trained | ((days > 2009_00_00) & (days < 2012_06_25))
    found = trends_of(days[kept], days[kept] % 2 + 1, trained=trained[kept], months=[6, 7, 8], every=5)
    assert incomplete(found) == [("JJA", 2012)] and list(found.months) == ["JJA"]
    assert {one.days for one in found.seasons if one.complete} == {18}


def test_scattered_dates_give_no_trend_and_whole_seasons_of_them_do():
    rng = np.random.default_rng(0)
    field = weather(rng, days_of(1991, 2010))
    floods = list(map(dates.iso, np.sort(rng.choice(field.dates, 300, replace=False))))
    with pytest.raises(ctc.InputError, match="too scattered"):
        ctc.fit(field, "kmeans", k=3, restarts=1, selection={"dates": floods}).trends()
    summers = [dates.iso(day) for day in days_of(1991, 2010, months=[6, 7, 8]) if day // 10_000 % 2]
    assert set(ctc.fit(field, "kmeans", k=3, restarts=1, selection={"dates": summers}).trends().seasons) == {
        10
    }


def test_days_that_another_rule_types_enter_no_trend():
    field = weather(np.random.default_rng(0), days_of(2001, 2008))
    fitted = ctc.fit(field, "ward", k=3, selection={"period": {"end": "2004-12-31"}})
    assert fitted.trends(field).equals(fitted.trends())
    assert "another rule" in fitted.trend_study(field).result.notes[0]


def test_further_days_extend_the_record_and_a_period_cuts_it():
    field = weather(np.random.default_rng(0), days_of(2001, 2008))
    fitted = ctc.fit(field, "kmeans", k=3, restarts=1, selection={"period": {"end": "2004-12-31"}})
    short, whole = fitted.trends(), fitted.trends(field)
    assert short.p.isna().all() and not short.significant.any() and whole.p.notna().all()
    assert (short.seasons["year", 1], whole.seasons["year", 1]) == (4, 8)
    assert fitted.trends(field, period={"start": "2002-07-01"}).seasons["JJA", 1] == 6
    with pytest.raises(ctc.InputError, match="holds none of the days"):
        fitted.trends(period={"start": "2020-01-01"})


def test_transitions_by_chance_are_those_of_a_log_linear_model():
    days = days_of(2001, 2010)
    types = chain(np.random.default_rng(0), days, k=4)
    pairs = pd.DataFrame({"month": dates.months(days[:-1]), "a": types[:-1], "b": types[1:]}).astype(
        "category"
    )
    cells = pairs.groupby(list(pairs), observed=False).size().rename("n").reset_index().query("a != b")
    cells["fit"] = sm.formula.glm("n ~ 0 + month:a + month:b", cells, family=sm.families.Poisson()).fit().mu
    ours = np.array(transitions(days, "standard", types, 4).expected, float)
    np.testing.assert_allclose(
        ours[~np.eye(4, dtype=bool)], cells.groupby(["a", "b"], observed=True).fit.sum(), 1e-4
    )


def test_a_planted_path_is_found_where_the_textbook_test_finds_one_in_any_record():
    rng, days = np.random.default_rng(0), days_of(1981, 2010)
    types = chain(rng, days)
    plain = transitions(days, "standard", types, 5)
    assert stats.chi2_contingency(plain.counts).pvalue < 1e-9 and not np.any(plain.significant)
    for day in np.flatnonzero((types[:-1] == 1) & (types[1:] != 1) & (rng.random(len(days) - 1) < 0.25)):
        types[day + 1] = 3
    planted = transitions(days, "standard", types, 5)
    assert planted.significant[0][2] and planted.counts[0][2] > planted.expected[0][2]


def test_two_types_leave_transitions_nothing_to_test():
    days = days_of(2001, 2010)
    found = trends_of(days, chain(np.random.default_rng(0), days, k=2))
    assert found.transitions.p == [[None, None]] * 2 and "could not be tested" in found.findings[-1]


def test_an_evaluations_tables_mark_incomplete_seasons_and_test_transitions():
    fitted = ctc.fit(weather(np.random.default_rng(0), days_of(2001, 2007)[:-39]), "kmeans", k=3, restarts=1)
    found = ctc.evaluate(fitted)
    lacking = found.table("frequency").query("complete == False")[["by", "period"]].drop_duplicates()
    assert lacking.values.tolist() == [["year", 2007], ["DJF", 2001]]
    np.testing.assert_array_equal(found.table("transitions").p, fitted.trend_study().table("transitions").p)
