"""Climate models, against plain pandas and xarray, and on synthetic ones whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ctc_engine as ctc
from ctc_engine.data import dates
from tests.engine.climate import calibration
from tests.engine.climate.chains import days_of, weather

WINTER = [12, 1, 2]
PAST, FUTURE = {"start": "1981-01-01", "end": "2010-12-30"}, {"start": "2071-01-01", "end": "2100-12-30"}


def run(seed, first=1981, months=range(1, 13), **faults):
    return weather(
        np.random.default_rng(seed), days_of(first, first + 29, "360_day", months), "360_day", **faults
    )


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(weather(np.random.default_rng(0), days_of(1971, 2010)), "kmeans", k=4, restarts=2)


@pytest.mark.parametrize("own_reference", [False, True])
def test_a_perfect_model_is_rejected_one_time_in_twenty_and_its_intervals_cover(own_reference):
    for name, share in calibration.of_models(40, 12, own_reference).items():
        assert 0.9 <= (share if name.endswith("covers") else 1 - share) <= 0.98, name


def test_the_figures_are_those_of_pandas_and_xarray_in_the_same_months(fitted):
    model = run(1, months=WINTER, offset=0.3)
    found, theirs = fitted.project({"M": model}), fitted.assign(model).type.astype(int)
    table, ours = found.table.loc["M"], fitted.catalogue.type.astype(int)
    ours = ours[ours.index.month.isin(WINTER)]
    p, q = (types.value_counts(normalize=True).sort_index() for types in (theirs, ours))
    np.testing.assert_allclose(table.bias, p - q)
    assert found.models.overlap["M"] == pytest.approx(np.minimum(p, q).sum())

    follows = np.diff(dates.ordinals(model.dates, "360_day")) == 1
    spells = theirs.groupby(np.r_[0, np.cumsum(~follows | (np.diff(theirs) != 0))]).agg(["first", "size"])
    np.testing.assert_allclose(table.mean_spell, spells.groupby("first")["size"].mean())
    pairs = pd.crosstab(theirs.values[:-1][follows], theirs.values[1:][follows], normalize="index")
    np.testing.assert_allclose(found.transitions.share["M"].unstack(), pairs)

    maps, trained = model.to_xarray(), fitted.composites()
    means = maps.groupby(maps.time.copy(data=theirs.values).rename("type")).mean()
    np.testing.assert_allclose(found.composites["mean"].sel(label="M"), means, atol=2e-3)
    usual, winters = (
        trained["mean"] - trained["anomaly"],
        fitted.field.to_xarray().sel(time=ours.index.values),
    )
    theirs = winters.groupby(winters.time.copy(data=ours.values).rename("type")).mean() - usual
    anomaly, area = means - usual, np.cos(np.deg2rad(maps.lat))
    rmse = np.sqrt(((anomaly - theirs) ** 2).weighted(area).mean(["lat", "lon"]))
    np.testing.assert_allclose(table.rmse, rmse, atol=2e-3)
    weights = area.broadcast_like(maps[0]).values.ravel()
    for number, one, other in zip(table.index, anomaly.values, theirs.values, strict=True):
        (a, b), (_, d) = np.cov(one.ravel(), other.ravel(), aweights=weights)
        assert table.pattern_correlation[number] == pytest.approx(b / np.sqrt(a * d), abs=1e-3)


@pytest.mark.parametrize("anomaly", ["mean", "none", "seasonal"])
def test_the_training_winters_are_a_perfect_model_of_an_all_year_classification(fitted, anomaly, tmp_path):
    fitted = ctc.fit(fitted.field, "kmeans", k=4, restarts=1, preprocessing={"anomaly": anomaly})
    maps = fitted.field.to_xarray()
    winters = {"M": maps[maps.time.dt.month.isin(WINTER)]}
    found = fitted.project(winters)
    np.testing.assert_allclose(found.table[["pattern_correlation", "rmse"]], [[1, 0]] * 4, atol=1e-3)

    fitted.save(tmp_path / "model.nc")
    blind = ctc.load(tmp_path / "model.nc").project(winters)
    assert blind.table[["pattern_correlation", "rmse"]].isna().all(axis=None)
    assert "composites were not scored" in " ".join(blind.findings)
    assert blind.models.mean_error["M"] == pytest.approx(0, abs=1e-3)


def test_the_training_days_have_no_bias_against_wards_tree(tmp_path):
    maps = weather(np.random.default_rng(0), days_of(2001, 2004))
    ward = ctc.fit(maps, "ward", k=4)
    assert (ward.assign(maps).type != ward.catalogue.type).mean() > 0.05
    table = ward.project({"Itself": maps}).table
    np.testing.assert_allclose(table[["bias", "spell_bias", "rmse"]], 0, atol=1e-3)
    ward.save(tmp_path / "model.nc")
    with pytest.raises(ctc.InputError, match="even a perfect model would seem biased"):
        ctc.load(tmp_path / "model.nc").project({"Itself": maps})


def test_the_training_days_line_is_not_carried_on_to_make_a_change(fitted):
    detrended = ctc.fit(fitted.field, "kmeans", k=4, restarts=1, preprocessing={"detrend": "point"})
    runs = {"M": [run(1, months=[1]), run(1, 2071, months=[1])]}
    assert detrended.project(runs).models.end["M"] == "2010-01-30"
    with pytest.raises(ctc.InputError, match="a change where the model has none"):
        detrended.project(runs, periods=[PAST, FUTURE])


def test_a_changes_interval_is_near_welchs_on_the_winters_frequencies(fitted):
    runs = [run(1, months=[1, 2]), run(2, 2071, months=[1, 2], offset=0.3)]
    change = fitted.project({"M": runs}, periods=[PAST, FUTURE]).change.loc["M"]
    early, late = (
        pd.crosstab(one.dates // 10_000, fitted.assign(one).type.values, normalize="index") for one in runs
    )
    low, high = stats.ttest_ind(late.values, early.values, equal_var=False).confidence_interval()
    np.testing.assert_allclose(change.change, (low + high) / 2)
    np.testing.assert_allclose(change.change_high - change.change_low, high - low, rtol=0.08)


@pytest.mark.parametrize("anomaly", ["mean", "none", "seasonal"])
def test_own_reference_clears_a_winter_files_mean_bias_against_an_all_year_classification(fitted, anomaly):
    fitted = ctc.fit(fitted.field, "kmeans", k=4, restarts=2, preprocessing={"anomaly": anomaly})
    model = {"M": run(1, months=WINTER, offset=1)}
    raw, mended = fitted.project(model), fitted.project(model, own_reference=PAST)
    assert raw.table.significant.any() and raw.models.overlap["M"] < 0.8
    assert not mended.table.significant.any() and mended.models.overlap["M"] > 0.95
    assert mended.models.rmse["M"] < raw.models.rmse["M"] / 1.5


def test_the_future_takes_the_historical_climatology_from_fields_or_files(fitted, tmp_path):
    runs = [run(2, 2071, offset=1.5), run(1, offset=1)]
    found = fitted.project({"M": runs}, own_reference=PAST, periods=[PAST, FUTURE])
    truth = fitted.project({"M": run(3, offset=0.5)}).table.bias
    assert not found.table.significant.any() and found.change.significant[truth.abs() > 0.03].all()
    np.testing.assert_allclose(found.change.change, truth, atol=0.03)
    for number, one in enumerate(runs):
        one.to_xarray().to_netcdf(tmp_path / f"{number}.nc")
    again = fitted.project({"M": tmp_path / "*.nc"}, own_reference=PAST, periods=[PAST, FUTURE])
    pd.testing.assert_frame_equal(again.change, found.change)
    assert fitted.project({"M": runs}).models.end["M"] == "2010-12-30"


def test_planted_faults_of_spread_and_persistence_survive_own_reference(fitted):
    models = {"Wild": run(1, spread=1.4, offset=1), "Slow": run(2, memory=0.85)}
    table = fitted.project(models, own_reference=PAST).table
    assert table.significant["Wild"].any()
    assert table.spell_significant["Slow"].all() and (table.spell_bias_low["Slow"] > 0).all()


def test_models_agree_on_a_shared_change_and_not_on_their_own_biases(fitted, tmp_path):
    offsets = {f"<b>{n}$": 0.4 * (-1) ** n for n in range(6)}
    models = {
        label: [run(n, months=[1], offset=own), run(n + 10, 2071, months=[1], offset=own - 1)]
        for n, (label, own) in enumerate(offsets.items())
    }
    found = fitted.renamed({1: "<i>West"}).project(models, periods=[PAST, FUTURE])
    changes, agreement = found.change.change.unstack(), found.agreement
    np.testing.assert_allclose(agreement["mean"]["change"], changes.mean())
    assert (agreement.positive["change"] == (changes > 0).sum()).all()
    assert agreement.robust["change"].any() and not agreement.robust["bias"].any()
    found.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.index("The models share a change") < page.index("<img") and page.count("<img") == 8
    assert "The training days. " not in page  # Their maps are of all months, and these models of January.
    assert "<b>" not in page and "<i>" not in page


def test_days_without_a_type_are_counted_in_a_note(fitted):
    model = run(1)
    values = model.values.copy()
    values[[40, 41, 900]] = np.nan
    found = fitted.project({"M": replace(model, values=values)})
    assert "M: Left out 3 days without a type (`too_little_area`)." in found.result.notes


def test_under_six_years_there_is_no_interval(fitted):
    found = fitted.project({"M": weather(np.random.default_rng(1), days_of(2001, 2004), offset=2)})
    assert (
        found.table[["bias_low", "p", "spell_p"]].isna().all(axis=None) and not found.table.significant.any()
    )
    assert "under six years give no test" in " ".join(found.findings)


@pytest.mark.parametrize(
    ("runs", "options", "cause"),
    [
        (lambda: run(1, 2071), {"own_reference": PAST}, "historical and scenario runs together"),
        (lambda: run(1, 2071, [1]), {}, "would pass for a bias"),
        (lambda: run(1, 2071, [1]), {"own_reference": FUTURE}, "would pass for a bias"),
        (
            lambda: [run(1, 1981, [1]), run(2, 2071, [1])],
            {"periods": [FUTURE, PAST]},
            "would pass for a bias",
        ),
        (lambda: run(1), {"periods": [PAST, FUTURE]}, "The second of `periods` holds none"),
        (lambda: [run(1), run(2)], {}, "Its runs overlap"),
        (lambda: [run(1), replace(run(2, 2071), calendar="all_leap")], {}, "not of one model"),
        (lambda: [run(1, months=[1]), run(2, 2071, months=[7])], {"periods": [PAST, FUTURE]}, "in both"),
        (lambda: "nowhere/*.nc", {}, "No file is called"),
    ],
)
def test_a_bad_model_is_named(fitted, runs, options, cause):
    with pytest.raises(ctc.InputError, match=f"^Bad: .*{cause}"):
        fitted.project({"Bad": runs()}, **options)
