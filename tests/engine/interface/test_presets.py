"""The presets of a single classification."""

from typing import get_args

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

import ctc_engine as ctc
from ctc_engine.data import dates
from ctc_engine.specs.recipes import RECIPES, RecipeName
from tests.engine.fields import anomalies, field_of, noise, same_partition, without_annual_cycle


def spec(**given):
    return ctc.ClassificationSpec.model_validate(given)


def test_a_preset_sets_only_what_the_caller_does_not():
    found = spec(preset="winter_regimes", method={"k": 6}, selection=ctc.Selection(every=2))
    assert (found.method, found.selection) == (ctc.Kmeans(k=6), ctc.Selection(every=2, months=[12, 1, 2]))
    assert spec(preset="cap", method=ctc.Ward(k=3)).method == ctc.Ward(k=3)
    assert spec(preset="cap", method=ctc.Kmeans(k=3)).method.init == "ward"
    assert spec(preset="year_round_regimes", method={"name": "patterns"}).preprocessing.low_pass == 10
    with pytest.raises(ValidationError, match="winter_regimes"):
        spec(preset="winter")


@pytest.mark.parametrize("name", get_args(RecipeName))
def test_what_a_caller_turns_off_stays_off_in_a_stored_spec(name):
    given = spec(preset=name, preprocessing={"pca": None}, regimes=None, selection={"months": None})
    assert (given.preprocessing.pca, given.regimes, given.selection.months) == (None, None, None)
    assert spec(**given.model_dump(mode="json")) == given == given.part(ctc.ClassificationSpec)
    assert set(RECIPES) == set(get_args(RecipeName))


def test_cap_is_scipys_ward_refined_by_scikit_learns_kmeans():
    field = noise(400, 8, 9, 2)
    scores = PCA(0.95, svd_solver="full").fit_transform(anomalies(field, weighted=True))
    tree = fcluster(linkage(scores, "ward"), 9, "maxclust")
    starts = np.array([scores[tree == n].mean(axis=0) for n in range(1, 10)])
    theirs = KMeans(9, init=starts, tol=0).fit_predict(scores)
    assert same_partition(ctc.fit(field, preset="cap").catalogue["type"], theirs)


def planted(k):
    """Synthetic spells of 16 days of k maps, under noise, an annual cycle and stronger winters."""
    planned = np.random.default_rng(1).permutation(np.arange(91) % k).repeat(16)
    shapes = np.linalg.qr(noise(k, 8, 9, 1).values.T - 1013).Q.T * 60
    winter = np.cos(2 * np.pi * np.arange(len(planned)) / 365.25)[:, None]
    weather = shapes[planned] + 0.5 * (noise(len(planned), 8, 9, 1, seed=2).values - 1013)
    return field_of((1013 - 30 * winter + (1 + 0.3 * winter) * weather).reshape(-1, 8, 9)), planned


def test_winter_regimes_are_scikit_learns_on_14_eofs():
    field, _ = planted(4)
    winter = np.isin(dates.months(field.dates), [12, 1, 2])
    days = without_annual_cycle(anomalies(field, weighted=True), field.dates)[winter]
    theirs = KMeans(4, n_init=10, random_state=0).fit_predict(PCA(14).fit_transform(days))
    assert same_partition(ctc.fit(field, preset="winter_regimes").catalogue["type"], theirs)


def test_year_round_regimes_find_planted_spells():
    field, planned = planted(7)
    found = ctc.fit(field, preset="year_round_regimes")
    middles = slice(8, None, 16)
    assert found.types["name"].tolist()[7:] == ["No regime"]
    assert same_partition(found.catalogue["type"].to_numpy()[middles], planned[middles])


def test_year_round_regimes_of_real_heights_all_occur_in_every_season(record):
    days = ctc.fit(record("weurope_z500"), preset="year_round_regimes").catalogue
    assert days.groupby(days.index.month % 12 // 3)["type"].nunique().tolist() == [8] * 4
