from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from sklearn.metrics import calinski_harabasz_score, pairwise_distances_argmin, silhouette_score

import ctc_engine as ctc
from ctc_engine.evaluation.chance import DRAWS
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.text.chance import chance_tables
from tests.engine.fields import anomalies, noise, run, same_partition, without_annual_cycle

FLAT = {"area_weight": False}


def plain_draws(days, k, seed):
    random = np.random.default_rng([seed, k])
    centres = (random.choice(len(days), k, replace=False) for _ in range(DRAWS))
    return [pairwise_distances_argmin(days, days[some]) for some in centres]


def explained(values, labels):
    table = pd.DataFrame(values)
    return table.groupby(labels).transform("mean").where(table.notna()).var(ddof=0) / table.var(ddof=0)


def test_the_draws_score_as_scikit_learn_says_on_a_real_record(record):
    field = record("ncep_europe")
    days, times = anomalies(field), pd.to_datetime(field.dates.astype(str))
    heat = (field.values[:, [40, 200]] - 1013).astype("f8")
    heat[::7, 0] = np.nan
    table = pd.DataFrame(heat, times, ["a", "b"])
    surface = {"heat": ctc.read(table, quantity="temperature", units="degC")}
    methods = [{"name": "kmeans", "k": 5, "restarts": 3}]
    found = ctc.run_study(field, methods=methods, preprocessing=FLAT, seed=3, surface=surface)
    departures = without_annual_cycle(heat, field.dates)

    def plain(labels):
        spells = np.array([len(list(spell)) for _, spell in groupby(labels)])
        within = days - pd.DataFrame(days).groupby(labels).transform("mean").to_numpy()
        return {
            "ev": 1 - np.square(within).sum() / np.square(days).sum(),
            "pseudo_f": calinski_harabasz_score(days, labels),
            "silhouette": silhouette_score(days, labels),
            "wsd": np.sqrt(np.square(within).sum(axis=0) / (len(days) - 5) * days.shape[1]).mean(),
            "isolated_days": np.sum(spells == 1) / len(days),
            "mean_duration": spells.repeat(spells).mean(),
            "seasonality": association(pd.crosstab(times.month % 12 // 3, labels).to_numpy()),
            "separability_1": explained(departures, labels).mean(),
        }

    (chance,) = found.evaluation.chance
    for criterion, values in pd.DataFrame(map(plain, plain_draws(days, 5, 3))).items():
        own = chance.criteria[criterion]
        expected = values.mean(), values.min(), values.max()
        assert (own.mean, own.low, own.high) == pytest.approx(expected, rel=0.005, abs=0.001), criterion
    assert chance.criteria.keys() == found.evaluation.rankings.keys()


@pytest.fixture(scope="module")
def study():
    methods = [{"name": "kmeans", "k": [3, 6], "restarts": 3}, {"name": "ward", "k": 6}]
    return ctc.run_study(noise(300, 10, 12, 2), methods=methods)


def test_chance_stands_beside_a_study_and_not_in_it(study):
    found = study.evaluation
    assert len(found.results) == len(found.rankings["ev"]) == len(study.classifications) == 3
    assert [(one.k, one.classifications) for one in found.chance] == [
        (3, ["kmeans k=3"]),
        (6, ["kmeans k=6", "ward k=6"]),
    ]
    assert ctc.evaluate(study.classifications).evaluation.chance == found.chance
    assert study.table("chance").query("criterion == 'ev' and label.str.startswith('kmeans')").beats.all()


def test_an_evaluation_that_was_stored_without_it_opens(study):
    old = Evaluation.model_validate(study.evaluation.model_dump(exclude={"chance"}))
    assert old.chance == chance_tables(old) == []


def test_types_that_know_nothing_of_the_maps_are_flagged(tmp_path):
    field = noise(300, 10, 12, 2)
    types = np.random.default_rng(0).integers(1, 5, 300)
    pd.DataFrame({"date": pd.date_range("2001-01-01", periods=300), "type": types}).to_csv(
        tmp_path / "dice.csv", index=False
    )
    dice = ctc.fit(field, "imported", catalogue=tmp_path / "dice.csv")
    found = ctc.evaluate({"Dice": dice, "k-means": ctc.fit(field, "kmeans", k=4, restarts=5)})
    (chance,) = found.evaluation.chance
    assert chance.criteria["ev"].not_beaten_by == chance.criteria["wsd"].not_beaten_by == ["Dice"]
    assert any(
        line.startswith("On EV") and "Dice does not beat" in line for line in found.conclusions.findings
    )
    *_, dice_row, kmeans_row = chance_tables(found.evaluation)[0].rows
    assert dice_row[1].startswith("\N{DAGGER}") and not kmeans_row[1].startswith("\N{DAGGER}")


@pytest.mark.known_answer("random")
def test_the_method_random_is_the_first_draw():
    field = noise(200, 10, 12, 2)
    found = run(field, "random", k=5, seed=7)
    assert same_partition(found.catalogue.types, plain_draws(anomalies(field), 5, 7)[0])
    assert not same_partition(found.catalogue.types, run(field, "random", k=5).catalogue.types)
