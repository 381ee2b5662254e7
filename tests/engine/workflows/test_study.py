import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from ctc_engine.classification.classify import classify
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.study import StudySpec
from ctc_engine.text.tables import TABLES
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise


@pytest.fixture(scope="module")
def china(era):
    return run_study(era, StudySpec(preset="method_comparison")).evaluation


def by_label(evaluation, metric):
    return {result.label: getattr(result.metrics, metric) for result in evaluation.results}


@pytest.mark.parametrize(
    ("label", "expected", "margin"),
    [
        ("PCTV", (0.4432, 0.2853, 0.5763), 1e-4),
        ("PCTO", (0.4466, 0.2689, 0.5390), 1e-4),
        ("Ward", (0.5829, 0.3625, 0.4628), 1e-4),
        ("k-means", (0.642, 0.403, 0.510), 0.002),
        ("PCTV + k-means", (0.51, 0.32, 0.62), 0.01),
    ],
)
def test_method_comparison_gives_the_reference_values(china, label, expected, margin):
    assert [by_label(china, name)[label] for name in ("ev", "edr", "pcr")] == pytest.approx(
        expected, abs=margin
    )


def test_oblimin_structure_gives_the_reference_values(era):
    spec = StudySpec(
        methods=[{"name": "pct", "k": 12, "rotation": "oblimin"}], preprocessing={"area_weight": False}
    )
    found = run_study(era, spec).evaluation.results[0].metrics
    assert (found.ev, found.edr, found.pcr) == pytest.approx((0.4613, 0.2779, 0.5719), abs=1e-4)


def test_method_comparison_shows_the_china_papers_findings(china):
    edr, pcr = by_label(china, "edr"), by_label(china, "pcr")
    assert min(pcr["PCTV"], pcr["PCTO"]) > max(pcr["Ward"], pcr["k-means"], pcr["SOM"])
    assert edr["k-means"] > max(edr["PCTV"], edr["PCTO"], edr["Ward"], edr["SOM"])
    for metric in (edr, pcr):
        assert metric["PCTV"] > metric["PCTO"]
        assert metric["k-means"] > metric["Ward"]
        assert metric["PCTV + k-means"] > metric["PCTV"]
        assert metric["PCTO + k-means"] > metric["PCTO"]


def test_method_comparison_keeps_runs_and_stability_where_the_paper_does(china):
    assert {r.label: len(r.runs.edr.values) for r in china.results if r.runs} == {"k-means": 100, "SOM": 100}
    assert [r.label for r in china.results if r.stability] == ["PCTV", "PCTO", "Ward", "k-means", "SOM"]
    assert (china.results[0].stability.coarsen.days, china.results[0].stability.every.days) == (4018, 1005)
    assert china.rankings["pcr"][0].classification == "PCTV + k-means"
    assert china.rankings["wsd"][0].value == min(by_label(china, "wsd").values())


def test_the_metrics_table_is_the_results_in_rows(china):
    table = pd.DataFrame(TABLES["metrics"](china)).set_index(["label", "season"])
    assert table.loc[("Ward", "DJF"), "edr"] == china.results[2].seasons["DJF"].edr
    assert all(len({tuple(row) for row in rows(china)}) <= 1 for rows in TABLES.values())


def test_on_iberia_it_separates_temperature_and_rain_and_says_why_a_refit_is_missing(record):
    surfaces = [Surface(name, record(name)) for name in ("iberia_t2m", "iberia_precip")]
    spec = StudySpec(preset="method_comparison", selection={"period": {"start": "2001-01-01"}})
    results = run_study(record("iberia_slp"), spec, surfaces).evaluation.results
    temperature, rain = results[3].separability
    assert (temperature.units, rain.units) == ("degC", "mm/day")
    assert temperature.explained_variance > 0.15
    assert rain.explained_variance > 0.35
    assert np.ptp([box.wet_frequency for box in rain.series[0].types]) > 0.7
    assert "leave 1 x 2 of the grid's 6 x 9" in results[0].stability.coarsen.reason
    assert not any(result.stability.coarsen.macro_recall for result in results if result.stability)


def test_kmeans_vs_som_in_spring_gives_the_agreement_table_and_no_spell_across_the_gap(record):
    study = run_study(record("natlantic"), StudySpec(preset="kmeans_vs_som", selection={"months": [3, 4, 5]}))
    kmeans, som = study.classifications["k-means k=10"], study.classifications["SOM 4x5"]
    (table,) = (c for c in study.evaluation.comparisons if (c.first, c.second) == ("k-means k=10", "SOM 4x5"))
    assert table.counts == pd.crosstab(kmeans.catalogue.types, som.catalogue.types).to_numpy().tolist()
    assert som.composites()["mean"].shape == (20, 17, 33)
    assert sum(info.frequency for info in kmeans.types) == pytest.approx(1)
    for result in study.evaluation.results:
        springs = study.classifications[result.label].catalogue.types.reshape(10, 92)
        assert result.persistence.spells == 10 + np.count_nonzero(np.diff(springs))
        assert np.sum(result.persistence.transition_counts) == 10 * 91


def test_a_studys_results_are_those_of_the_same_specs_alone():
    field = noise(300, 36, 40, 4)
    methods = [
        {"name": "kmeans", "k": [3, 4], "restarts": 3, "pca": 5},
        {"name": "ward", "k": [3, 4]},
        {"name": "pct_kmeans", "k": 4, "restarts": 2},
        {"name": "som", "rows": [1, 2], "cols": 2, "restarts": 1, "init": "pct_varimax"},
    ]
    study = run_study(field, StudySpec(methods=methods, seed=3))
    assert list(study.classifications)[-3:] == ["pct_kmeans k=4", "som 1x2", "som 2x2"]
    for member in study.spec.members():
        assert (
            study.classifications[member.label].catalogue.days()
            == classify(field, member.spec).catalogue.days()
        )


def test_a_preset_sets_only_what_the_caller_does_not_and_survives_a_round_trip():
    spec = StudySpec(preset="method_comparison", preprocessing={"anomaly": "seasonal"}, stability=None)
    assert (spec.preprocessing.anomaly, spec.preprocessing.area_weight) == ("seasonal", False)
    assert spec.stability is None
    assert StudySpec.model_validate_json(spec.model_dump_json()) == spec


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        (None, "either preset or methods"),
        ([{"name": "pct", "k": [4, 5]}], "k must be even"),
        ([{"name": "ward", "k": 4, "restart": 2}], "restart: unknown field"),
        ([{"name": "ward", "k": list(range(2, 40))}] * 2, "at most 50"),
    ],
)
def test_a_bad_study_is_refused_with_its_cause(methods, cause):
    with pytest.raises(ValidationError, match=cause):
        StudySpec(methods=methods)


def test_two_ranges_of_one_method_stay_two_ranges():
    methods = [{"name": "kmeans", "k": [3, 3, 4, 5]}, {"name": "kmeans", "k": [3, 4, 5], "init": "ward"}]
    ranges = [member.k_range for member in StudySpec(methods=methods).members()]
    assert ranges == ["kmeans"] * 3 + ["kmeans (2)"] * 3
