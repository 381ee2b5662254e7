from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import kruskal, permutation_test

from ctc_engine.data import dates
from ctc_engine.evaluation.separability import Surface, separability
from tests.engine.fields import catalogue_of, field_of, part_of, run


def p_of(catalogue, field):
    (series,) = separability(catalogue, Surface("surface", field)).series
    return series.kruskal_p


def lasting(days, seed):
    return lfilter([1], [1, -0.9], np.random.default_rng(seed).standard_normal(days))


def unrelated(days, seed, start="2001-01-01"):
    field = field_of(lasting(days, seed)[:, None, None] * np.ones((2, 2)), start)
    return catalogue_of(np.digitize(lasting(days, seed + 1000), [-1, 1]) + 1, field.dates), field


def test_of_real_temperatures_from_the_wrong_years_one_in_twenty_is_significant(record):
    catalogue, temperature = (
        run(record("iberia_slp"), "kmeans", k=9, restarts=2).catalogue,
        record("iberia_t2m"),
    )
    temperature = part_of(temperature, (temperature.dates % 10_000 != 229) & (temperature.dates < 20100101))
    assert len(temperature.dates) == 49 * 365
    wrong = [
        p_of(catalogue, replace(temperature, values=np.roll(temperature.values, 365 * years, axis=0)))
        for years in range(1, 49)
    ]
    assert np.count_nonzero(np.array(wrong) < 0.05) <= 5
    assert 0.35 < np.mean(wrong) < 0.65
    assert p_of(catalogue, temperature) == 0.001


def test_unrelated_series_that_both_last_give_even_p_values():
    found = np.array([p_of(*unrelated(3652, seed)) for seed in range(100)])
    assert 1 <= np.count_nonzero(found < 0.05) <= 10
    assert 0.4 < found.mean() < 0.6


def test_it_agrees_with_scipys_test_of_every_order_of_six_winters():
    catalogue, field = unrelated(2191, 3, "2000-12-01")
    winter = np.isin(dates.months(field.dates), [12, 1, 2]) & (field.dates % 10_000 != 229)
    catalogue, field = catalogue.only(winter), part_of(field, winter)
    values = field.values[:, 0].reshape(6, 90)

    def statistic(order):
        return kruskal(*(values[order].ravel()[catalogue.types == n] for n in (1, 2, 3))).statistic

    exact = permutation_test([np.arange(6)], statistic, permutation_type="pairings", alternative="greater")
    assert p_of(catalogue, field) == pytest.approx(exact.pvalue, abs=0.04)


@pytest.mark.parametrize(("days", "has_p"), [(1826, False), (2191, True)])
def test_under_six_years_there_is_no_p(days, has_p):
    assert (p_of(*unrelated(days, 0)) is not None) == has_p
