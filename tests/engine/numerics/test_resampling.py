import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from ctc_engine.numerics import resampling


def test_december_is_summed_with_its_winter_in_any_order_of_days():
    days = np.array([20020105, 20011130, 20011201, 20010101, 20021231])
    values = np.arange(10).reshape(5, 2)
    years = resampling.Years.of(days)
    expected = pd.DataFrame(values).groupby(np.array([2, 1, 2, 1, 3])).sum()
    assert years.numbers.tolist() == [2001, 2002, 2003]
    np.testing.assert_array_equal(years.sums(values), expected)
    assert years.sums(values > 2).tolist() == [[1, 2], [1, 1], [1, 1]]


def test_students_t_is_scipys():
    freedom = np.array([1, 1.5, 2, 4.3, 9, 29, 100, 5000])
    np.testing.assert_allclose(resampling.student(freedom), stats.t.ppf(0.975, freedom), rtol=1e-3)
    assert np.isnan(resampling.student(0.5))


def test_the_interval_of_a_mean_is_students():
    values = np.random.default_rng(0).normal(size=8)
    half = resampling.margin(resampling.resampled(values) / 8, 8)
    assert 2 * half == pytest.approx(np.ptp(stats.ttest_1samp(values, 0).confidence_interval()), rel=0.06)


@pytest.mark.parametrize("years", [6, 10, 30])
def test_intervals_of_a_ratio_cover_with_few_and_unequal_years(years):
    rng = np.random.default_rng(years)
    days = rng.poisson(rng.gamma(4, 10, (years, 2000)))
    hits = rng.binomial(days, rng.beta(6, 14, days.shape))
    replicates = resampling.resampled(hits) / resampling.resampled(days)
    half = resampling.margin(replicates, resampling.effective(days))
    assert 0.93 < np.mean(np.abs(hits.sum(0) / days.sum(0) - 0.3) < half) < 0.975


def test_false_discovery_control_is_that_of_statsmodels_and_skips_what_was_not_tested():
    p = np.random.default_rng(0).random((20, 10)).round(2) ** 3
    p[3] = np.nan
    tested = ~np.isnan(p)
    rejected, adjusted, *_ = multipletests(p[tested], method="fdr_bh")
    np.testing.assert_allclose(resampling.adjusted(p)[tested], adjusted)
    np.testing.assert_array_equal(resampling.discoveries(p)[tested], rejected)
    assert not resampling.discoveries(p)[3].any()
