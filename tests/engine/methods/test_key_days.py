"""Lund, Kirchhofer, extreme scores, k-medoids and SANDRA."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from factor_analyzer import Rotator
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import zscore

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from tests.engine.fields import anomalies, field_of, noise, run, same_partition

RAW = {"anomaly": "none"}


def leaders(similarity, threshold, k):
    pool, keys = np.ones(len(similarity), bool), []
    while len(keys) < k and (counts := ((similarity >= threshold) & pool).sum(axis=1) * pool).max() > 1:
        keys.append(counts.argmax())
        pool &= similarity[keys[-1]] < threshold
    return similarity[:, keys].argmax(axis=1)


@pytest.mark.parametrize(("name", "column"), [("lund", "lnd9"), ("kirchhofer", "kir9")])
def test_key_days_match_cost733class_on_99_percent_of_days(record, cost733, name, column):
    table = pd.crosstab(
        run(record("ncep_europe"), name, k=9, preprocessing=RAW).catalogue.types, cost733[column]
    )
    assert table.to_numpy()[linear_sum_assignment(table, maximize=True)].sum() >= 0.99 * len(cost733)


@pytest.mark.known_answer("lund")
def test_lund_is_the_plain_loop_on_the_full_field(any_field):
    correlations = np.corrcoef(anomalies(any_field))
    threshold = np.quantile(correlations, 0.9)
    expected = leaders(correlations, threshold, 7)
    assert same_partition(run(any_field, "lund", k=7, threshold=threshold).catalogue.types, expected)


@pytest.mark.known_answer("kirchhofer")
def test_kirchhofer_is_the_plain_loop_on_every_row_and_column():
    field = noise(600, 19, 21, 9)
    maps = anomalies(field).reshape(600, 19, 21)
    least = np.min(
        [np.corrcoef(line) for line in (*maps.transpose(1, 0, 2), *maps.transpose(2, 0, 1))], axis=0
    )
    assert same_partition(run(field, "kirchhofer", k=6).catalogue.types, leaders(least, 0.4, 6))


@pytest.mark.parametrize("name", ["lund", "kirchhofer"])
def test_it_says_so_when_the_keys_run_out(name):
    found = run(
        field_of(np.tile(noise(3, 6, 7).values, (5, 1)).reshape(15, 6, 7)), name, k=5, preprocessing=RAW
    )
    assert [info.name for info in found.types] == [f"Like 2001-01-0{day}" for day in (1, 2, 3)]
    assert "only 3 of the 5" in found.summary.notes[0]


def test_a_method_of_one_map_refuses_a_sequence():
    with pytest.raises(InputError, match="one map a day"):
        run(noise(40, 5, 6), "kirchhofer", k=3, preprocessing={"sequence": 2})


def test_extreme_scores_give_cost733class_partition(record, cost733):
    assert same_partition(
        run(record("ncep_europe"), "pxe", k=10, preprocessing=RAW).catalogue.types, cost733.pxe10
    )


@pytest.mark.known_answer("pxe")
def test_extreme_scores_are_those_of_a_full_svd_and_factor_analyzers_varimax():
    field = noise(900, 9, 10, 2)
    days = zscore(anomalies(field), axis=1)
    left, singular, right = np.linalg.svd(days - days.mean(axis=0), full_matrices=False)
    rotator = Rotator(max_iter=5000, tol=1e-14).fit(right[:3].T * singular[:3])
    scores = zscore(left[:, :3] @ rotator.rotation_, ddof=1)
    alone = (np.abs(scores) > 1).sum(axis=1) == 1
    seeds = [
        scores[alone & (signed > 2)].mean(axis=0)
        for signed in (*scores.T, *-scores.T)
        if (alone & (signed > 2)).any()
    ]
    assert len(seeds) > 3
    assert same_partition(run(field, "pxe", k=6).catalogue.types, cdist(scores, seeds).argmin(axis=1))


@pytest.mark.known_answer("sandra")
@pytest.mark.parametrize("seed", range(3))
def test_sandra_finds_the_best_of_all_partitions_of_a_few_days(seed):
    field = noise(10, 3, 4, seed=seed)
    every = np.array(list(product(range(3), repeat=10)))
    members = np.eye(3)[every].swapaxes(1, 2)
    between = np.square(members @ anomalies(field)).sum(axis=2) / members.sum(axis=2).clip(1)
    assert same_partition(run(field, "sandra", k=3).catalogue.types, every[between.sum(axis=1).argmax()])


@pytest.mark.known_answer("kmedoids")
def test_each_medoid_is_a_real_day_that_no_swap_improves():
    field = noise(150, 6, 7, 1.5)
    found, distances = run(field, "kmedoids", k=4), cdist(anomalies(field), anomalies(field))
    medoids = [(pd.Timestamp(info.name[5:]) - pd.Timestamp("2001-01-01")).days for info in found.types]
    assert np.array_equal(distances[:, medoids].argmin(axis=1) + 1, found.catalogue.types)
    for leaving in range(4):
        others = distances[:, np.delete(medoids, leaving)].min(axis=1)
        assert (
            np.minimum(distances, others).sum(axis=1).min() >= distances[:, medoids].min(axis=1).sum() - 1e-3
        )


def test_sandra_reaches_cost733class_explained_variance(era):
    assert run(era, "sandra", k=27).summary.ev >= 0.7263


def test_kirchhofer_passes_over_a_poles_row():
    field = noise(400, 9, 10, 5)
    field = replace(field, grid=Grid(np.linspace(50, 90, 9), field.grid.lon))
    field.values[:, -10:] = field.values[:, -1:]
    below = {"region": {"south": 50, "north": 85, "west": -20, "east": 30}}
    found = [run(field, "kirchhofer", k=4, selection=one).catalogue.types for one in ({}, below)]
    assert np.array_equal(*found)


@pytest.mark.parametrize("name", ["lund", "kirchhofer"])
def test_days_that_resemble_no_other_are_no_keys(name):
    with pytest.raises(InputError, match="form 0 groups"):
        run(noise(60, 12, 14), name, k=4)


@pytest.mark.parametrize(
    ("shape", "method"),
    [((40, 1, 1), {"name": "pxe"}), ((20, 4, 5), {"name": "som_kmeans", "rows": 5, "cols": 5})],
)
def test_too_little_data_for_the_method_is_refused(shape, method):
    with pytest.raises(InputError):
        run(noise(*shape), k=4, **method)
