import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.stats import norm
from statsmodels.tsa.stattools import acf

from ctc_engine.evaluation.choice_of_k import verdict
from ctc_engine.evaluation.classifiability import dip, index, red_noise
from ctc_engine.specs.evaluation import SizeEvidence
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import field_of, noise


def red(seed, days=500):
    shocks = noise(days, 6, 7, 1.2, seed).values - 1013
    return lfilter([0.7], [1, -0.7], shocks, axis=0)


def choice(values, name="kmeans", **options):
    spec = StudySpec(methods=[{"name": name, "k": list(range(2, 9)), **options}])
    (found,) = run_study(field_of(1013 + values.reshape(-1, 6, 7)), spec).evaluation.choice_of_k
    return found


@pytest.mark.parametrize("k", [3, 4, 6])
def test_a_planted_k_is_recommended(k):
    regimes = 2 * (noise(200, 6, 7, 1.2, seed=99).values[::20][:k] - 1013)
    spells = np.random.default_rng(k).integers(k, size=100).repeat(5)
    found = choice(regimes[spells] + red(k), restarts=10)
    assert found.recommended == k
    assert f"at k = {k}," in found.reason


@pytest.mark.parametrize("seed", range(4))
def test_no_k_is_claimed_on_red_noise(seed):
    found = choice(red(seed), "ward")
    assert found.recommended is None
    assert found.reason.startswith("No k stands out")
    assert [size.k for size in found.sizes] == list(range(2, 9))


def test_surrogates_keep_each_scores_variance_and_memory():
    scores = red(0, days=20_000)[:, :3] * [3, 2, 1]
    scores -= scores.mean(axis=0)
    surrogate = red_noise(scores, np.random.default_rng(0))
    assert surrogate.std(axis=0) == pytest.approx(scores.std(axis=0))
    assert acf(surrogate[:, 0], nlags=1)[1] == pytest.approx(acf(scores[:, 0], nlags=1)[1], abs=0.01)


def test_the_index_is_the_worst_of_the_best_matches():
    runs = np.array([[[1, 0], [0, 1]], [[0, 5], [1, 1]]], float)
    assert index(runs) == pytest.approx(np.sqrt(0.5))


def test_skewed_noise_is_tighter_than_red_noise_and_still_has_no_k():
    found = choice(-8 * np.exp(red(0) / 12), "ward")
    assert max(size.gap / size.gap_sd for size in found.sizes) > 5
    assert found.recommended is None
    assert "skewed" in found.reason


def test_the_dip_of_two_normal_clouds_is_that_of_their_densities():
    labels = np.arange(40_000) % 2
    scores = np.random.default_rng(0).standard_normal((40_000, 3)) + labels[:, None] * [6, 0, 0]
    centre, middle = 20_000 * (2 * norm.cdf(1.5) - 1), 40_000 * (norm.cdf(4.5) - norm.cdf(1.5))
    assert dip(scores, labels) == pytest.approx((centre - middle) / np.sqrt(centre + middle), rel=0.02)
    assert dip(scores[::2], scores[::2, 1] > 0) < 0


@given(st.dictionaries(st.integers(2, 7), st.tuples(st.floats(-0.1, 0.2), st.floats(-3, 4)), min_size=3))
def test_the_words_on_k_agree_with_any_figures(figures):
    rest = {
        "classification": "",
        "ev": 0,
        "silhouette": 0,
        "pseudo_f": 0,
        "classifiability": 1,
        "red_noise_90": 1,
    }
    rows = [SizeEvidence(k=k, gap=g, gap_sd=0.01, dip=d, **rest) for k, (g, d) in sorted(figures.items())]
    k, reason = verdict(rows)
    tight = [row for row in rows if row.gap > 3.5 * 0.01]
    assert ("at none are the types clearly tighter" in reason) == (not tight)
    assert ("run into each other" in reason) == (bool(tight) and all(row.dip < 1.5 for row in tight))
    assert reason.startswith("No k stands out" if k is None else f"{k} types stand out")
    if k:
        assert figures[k][1] >= 1.5 and figures[k + 1][0] <= figures[k][0] + 0.01
        assert ("wider" in reason) == any(row.gap > figures[k][0] for row in rows)
