from dataclasses import replace
from functools import cache
from html import escape

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import r2_score

import ctc_engine as ctc
from benchmarks.shared_ranks import mirrored, shared
from ctc_engine.evaluation.metrics import Rivals, score
from ctc_engine.evaluation.noise import catalogues
from ctc_engine.evaluation.noise.folds import Folds, Noise, margin
from ctc_engine.evaluation.separability import Surface
from ctc_engine.evaluation.stability import recall
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.report import evaluation_report
from ctc_engine.specs.classification import Preprocessing, Selection
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise, part_of, run
from tests.engine.plain_metrics import plain_metrics

NO_SEEDS = np.empty(0)
WARD, PCT = {"name": "ward", "k": 4}, {"name": "pct", "k": 4}


def thin(rows, cols):
    """Seven years of every eleventh day."""
    return part_of(noise(2550, rows, cols, 2), slice(None, None, 11))


@cache
def study():
    methods = [
        {"name": "kmeans", "label": "<k>", "k": 4, "restarts": 10},
        {"name": "som", "label": "SOM", "rows": 2, "cols": 2, "restarts": 1, "epochs": 1},
        PCT | {"label": "PCT"},
        PCT | {"label": "PCT again"},
        {"name": "ward", "k": 7},
    ]
    spec = StudySpec(methods=methods, stability={"coarsen": 3, "every": 2})
    return run_study(noise(2200, 6, 7, 1.2), spec)


def places(evaluation, criterion):
    return {place.classification: place for place in evaluation.rankings[criterion]}


@pytest.mark.parametrize(("shape", "error"), [((5, 6), 1e-3), ((30, 32), 0.25)])
def test_the_metrics_without_each_year_are_those_of_the_other_days(shape, error):
    """The error is a share of their spread. A large field gives that of EV and WSD from some points."""
    field = thin(*shape)
    labels = [run(field, name, k=4).catalogue.types - 1 for name in ("ward", "pct")]
    folds, maps = Folds.of(field.dates), field.values - field.values.mean(axis=0, dtype="f8")
    prepared = prepare(field, Selection(), Preprocessing(area_weight=False))
    found = score(prepared, labels, [None, None], Rivals(folds, {1: np.array(labels)}))
    assert not found[0].noise
    kept = [folds.index(field.dates) != year for year in range(7)]
    expected = pd.DataFrame([plain_metrics(maps[days], labels[1][days]) for days in kept])
    for name, (without, _, seeds) in found[1].noise.items():
        assert without - without.mean() == pytest.approx(
            expected[name] - expected[name].mean(), abs=error * expected[name].std() + 1e-6
        ), name
        assert seeds == pytest.approx([getattr(one.year, name) for one in found], rel=error / 10)


def test_so_are_the_seasons_and_the_surface_weather():
    field = thin(3, 4)
    catalogue, folds, surface = run(field, "ward", k=3).catalogue, Folds.of(field.dates), Surface("p", field)
    found = catalogues.noise(catalogue, np.empty((0, len(field.dates))), [surface], {}, folds)
    (values,) = surface.anomalies.values()
    days = pd.DataFrame(
        {"type": catalogue.types, "season": field.dates // 100 % 100 % 12 // 3, "value": values}
    )
    days = days[folds.index(field.dates) != 2]
    v = stats.contingency.association(pd.crosstab(days.season, days.type).to_numpy())
    explained = r2_score(days.value, days.groupby("type").value.transform("mean"))
    assert [found[name].without_year[2] for name in ("seasonality", "separability_1")] == pytest.approx(
        [v, explained]
    )


def test_the_margin_of_a_difference_of_means_is_students():
    a, b = np.random.default_rng(0).standard_normal((2, 9))
    first, second = (Noise((years.sum() - years) / 8, 9, NO_SEEDS) for years in (a, b))
    low, high = stats.ttest_rel(a, b).confidence_interval()
    assert margin(first, second) == pytest.approx((high - low) / 2, rel=1e-3)
    seeded = first._replace(seeds=a[:5])
    assert margin(first, seeded) == pytest.approx(stats.t.ppf(0.975, 4) * a[:5].std(ddof=1), rel=1e-3)


def test_a_last_december_is_no_year():
    days = noise(1826, 1, 1).dates
    assert np.bincount(Folds.of(days).index(days)).tolist() == [334, 365, 365, 366, 396]


def test_equal_rules_mostly_share_a_rank_and_a_spoilt_one_falls_behind():
    assert np.mean(list(shared(mirrored(0), 6, 10).values())) > 0.85
    assert shared(mirrored(0.2), 6, 3)["edr"] == 0


def test_ranks_are_within_one_k_and_follow_the_intervals():
    found = study().evaluation
    for criterion in found.rankings:
        by_key = places(found, criterion)
        assert (by_key["ward k=7"].rank, by_key["ward k=7"].unranked) == (None, "no_rival")
        assert by_key["PCT"].rank == by_key["PCT again"].rank
        (best,) = (one for one in by_key.values() if one.rank and one.margin is None)
        for one in by_key.values():
            if one.margin:
                assert (one.behind <= one.margin) == (one.classification in best.tied_with)
    assert places(found, "ev")["<k>"].rank == 1 < places(found, "ev")["PCT"].rank


def test_stability_is_read_against_another_seed_and_not_on_four_points():
    found = study()
    som, other = (
        found.classifications["SOM"],
        run(
            noise(2200, 6, 7, 1.2),
            "som",
            rows=2,
            cols=2,
            restarts=1,
            epochs=1,
            seed=1,
            preprocessing={"area_weight": True},
        ),
    )
    reseeded = [result.stability.every.reseeded for result in found.evaluation.results]
    assert reseeded[1:] == [recall(som.catalogue.types, other.catalogue.types), 1, 1, 1]
    assert "stability_coarsen" not in found.evaluation.rankings
    assert "Set `stability.coarsen` to 2." in found.evaluation.conclusions.left_out[-1]


def test_the_report_opens_with_the_conclusions_and_draws_the_winners():
    found = study()
    said = found.evaluation.conclusions
    assert "2,200 days from 2001-01-01 to 2007-01-09" in said.data[0]
    assert "<k>" in said.winners
    assert all(
        any(p.rank == 1 and p.classification == key for ps in found.evaluation.rankings.values() for p in ps)
        for key in said.winners
    )
    html = evaluation_report(found.evaluation, found.classifications, title="", settings={})
    opening, maps = html.split("<h2>Rankings")[0].split("<h2>The winners")
    assert all(
        escape(line, quote=False).replace("'", "&#39;") in opening for line in said.findings + said.terms
    )
    assert maps.count('class="picture composites"') == len(said.winners)
    assert "<k>" not in html


def test_under_six_years_nothing_is_ranked_and_it_says_why():
    found = run_study(noise(1826, 4, 5, 1), StudySpec(methods=[WARD, PCT])).evaluation
    assert {(p.rank, p.unranked) for ps in found.rankings.values() for p in ps} == {(None, "too_few_years")}
    assert found.conclusions.left_out == [
        "Nothing is ranked: it takes 6 years to tell a difference from noise."
    ]
    assert not found.conclusions.winners


def test_a_short_or_unlike_input_takes_only_its_own_criteria_out_of_the_ranks():
    field = noise(2200, 4, 5, 1)
    fitted = {
        label: ctc.fit(replace(field), **{"method": one["name"], "k": 4})
        for label, one in (("a", WARD), ("b", PCT))
    }
    fitted["west"] = ctc.fit(
        field, "ward", k=4, selection={"region": {"south": 30, "north": 70, "west": -20, "east": 10}}
    )
    found = ctc.evaluate(fitted, surface={"short": part_of(field, slice(800))}).evaluation
    assert [places(found, "ev")[key].unranked for key in fitted] == [None, None, "other_field"]
    assert all(place.rank for place in found.rankings["mean_duration"])
    assert {place.unranked for place in found.rankings["separability_1"]} == {"too_few_years"}
    assert any(line.startswith("west: The grid has 4 x 3 points") for line in found.conclusions.data)


def test_a_saved_model_is_ranked_as_it_was_before(tmp_path):
    field = thin(4, 5)
    fitted = {"a": ctc.fit(field, "kmeans", k=4, restarts=10), "b": ctc.fit(field, "ward", k=4)}
    fitted["a"].save(tmp_path / "a.nc")
    again = ctc.evaluate(fitted | {"a": ctc.load(tmp_path / "a.nc", field)})
    pd.testing.assert_frame_equal(again.table("rankings"), ctc.evaluate(fitted).table("rankings"))


def test_a_study_of_regimes_describes_them_and_counts_no_regime_as_a_type():
    field = noise(2200, 4, 5, 1)
    methods = [{"name": "kmeans", "k": 3, "restarts": 10, "keep_runs": True}, {"name": "ward", "k": 3}]
    steps = {"low_pass": 10, "detrend": "point", "normalise": "seasonal", "area_weight": False}
    spec = StudySpec(methods=methods, preprocessing=steps, regimes={"min_days": 3}, stability={"every": 2})
    found = run_study(field, spec)
    said, result = " ".join(found.evaluation.conclusions.preprocessing), found.evaluation.results[0]
    for words in (
        "at each point",
        "periods of over 10 days",
        "every time of year",
        '"No regime"',
        "for 3 days",
    ):
        assert words in said
    maps = prepare(field, spec.selection, spec.preprocessing).maps.dense()
    expected = plain_metrics(maps, found.classifications["kmeans k=3"].catalogue.types)
    assert (result.k, result.runs) == (4, None)
    assert (result.metrics.ev, result.metrics.edr) == pytest.approx(
        (expected["ev"], expected["edr"]), abs=1e-4
    )
    assert all(place.rank for place in found.evaluation.rankings["stability_every"])


def test_classifications_of_other_years_are_ranked_on_their_spells():
    field = noise(4400, 3, 4, 1)
    periods = {"early": {"end": "2006-12-31"}, "late": {"start": "2007-01-01"}}
    fitted = {label: ctc.fit(field, "ward", k=3, selection={"period": one}) for label, one in periods.items()}
    found = ctc.evaluate(fitted).evaluation
    assert 0 < found.rankings["mean_duration"][1].margin < 1
    assert {place.unranked for place in found.rankings["ev"]} == {"other_field"}
