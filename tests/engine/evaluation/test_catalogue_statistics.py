"""Persistence, seasonality, comparison, stability and ranking: all that needs only the days' types."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, rand_score

from ctc_engine.evaluation.comparison import agreement_indices, compare_all
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.evaluation.seasonality import seasonality
from ctc_engine.evaluation.stability import matched
from tests.engine.fields import catalogue_of, noise, run


def test_spells_are_counted_by_days_and_by_spells_and_end_at_gaps():
    days = [*range(20010524, 20010532), 20020301, 20020302]
    found = persistence(catalogue_of([1, 2, 2, 2, 2, 3, 3, 3, 3, 3], days), k=4)
    assert found.by_spells.shares == {"1": 0.25, "2-3": 0.5, "4-7": 0.25, "8-15": 0, "16+": 0}
    assert found.by_days.shares == {"1": 0.1, "2-3": 0.5, "4-7": 0.4, "8-15": 0, "16+": 0}
    assert (found.by_spells.mean, found.by_days.mean) == (2.5, (1 + 16 + 9 + 4) / 10)
    assert found.mean_by_type == [1, 4, 2.5, None]
    assert found.transition_counts == [[0, 1, 0, 0], [0, 3, 1, 0], [0, 0, 3, 0], [0, 0, 0, 0]]
    assert found.transitions[1::2] == [[0, 0.75, 0.25, 0], [None] * 4]


@pytest.mark.parametrize(("calendar", "spells"), [("noleap", 1), ("standard", 2), ("360_day", 2)])
def test_the_calendar_decides_what_is_a_gap(calendar, spells):
    assert persistence(catalogue_of([1] * 3, [20040227, 20040228, 20040301], calendar), 1).spells == spells


def test_days_that_never_follow_each_other_have_no_persistence():
    assert persistence(catalogue_of([1, 1], [20010101, 20010105]), 1) is None


def test_frequencies_match_pandas_and_december_counts_with_the_next_winter():
    days = pd.date_range("2001-01-01", "2003-12-31")
    types = np.random.default_rng(0).integers(1, 3, len(days)) + (days.month < 5)
    found = seasonality(catalogue_of(types, days.strftime("%Y%m%d").astype(int)), 3)
    for ours, groups in [(found.by_month, days.month), (found.by_year, days.year)]:
        np.testing.assert_allclose(list(ours.values()), pd.crosstab(groups, types, normalize="index"))
    winter = types[(days >= "2001-12-01") & (days < "2002-03-01")]
    assert found.by_season_and_year["DJF"][2002] == pytest.approx(np.bincount(winter)[1:] / 90)
    table = pd.crosstab(days.to_period("Q-NOV").quarter, types).to_numpy()
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(days)
    assert found.cramers_v == pytest.approx(
        np.sqrt(((table - expected) ** 2 / expected).sum() / len(days) / 2)
    )


@given(st.integers(0, 999), st.integers(2, 6))
def test_agreement_indices_match_scikit_learn(seed, k):
    first, second = np.random.default_rng(seed).integers([[k], [4]], size=(2, 60))
    expected = [
        index(first, second) for index in (rand_score, adjusted_rand_score, normalized_mutual_info_score)
    ]
    assert list(agreement_indices(pd.crosstab(first, second).to_numpy()).values()) == pytest.approx(expected)


def test_agreement_indices_match_cost733class(cost733):
    found = agreement_indices(pd.crosstab(cost733.kmn9, cost733.ward9).to_numpy())
    assert found == pytest.approx({"rand": 0.849, "adjusted_rand": 0.380, "nmi": 0.530}, abs=5e-4)


def test_classifications_are_compared_on_their_common_days():
    field = noise(200, 6, 7, 1.5)
    first = run(field, "ward", k=3, selection={"period": {"end": "2001-05-31"}})
    second = run(field, "ward", k=4, selection={"period": {"start": "2001-02-01"}})
    coarse = run(field, "ward", k=2, selection={"period": {"start": "2001-06-01"}, "coarsen": 2})
    found, apart, _ = compare_all({"a": first, "b": second, "c": coarse})
    shares = pd.crosstab(first.catalogue.types[31:], second.catalogue.types[:120], normalize="index")
    maps = [one.composites()["anomaly"].values.reshape(-1, 42) for one in (first, second)]
    assert found.days == 120
    np.testing.assert_allclose(found.shares, shares.reindex(columns=[1, 2, 3, 4], fill_value=0))
    np.testing.assert_allclose(found.pattern_correlation, np.corrcoef(*maps)[:3, 3:], atol=1e-6)
    assert (apart.days, apart.rand, apart.nmi, apart.pattern_correlation) == (0, None, None, None)


def test_a_refits_types_are_matched_one_to_one():
    found = matched(np.array([[6, 4], [5, 0], [1, 1]]), factor=4)
    assert found.confusion == [[0.4, 0.6, 0], [0, 1, 0], [0.5, 0.5, 0]]
    assert found.macro_recall == pytest.approx(1.4 / 3)
