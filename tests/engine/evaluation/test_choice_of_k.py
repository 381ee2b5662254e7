import numpy as np
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.stattools import acf

from ctc_engine.evaluation.classifiability import index, red_noise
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
