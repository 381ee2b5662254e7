"""EOFs, indices, life cycles and plumes, from Python."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from scipy.signal import lfilter
from sklearn.decomposition import PCA

import ctc_engine as ctc
from ctc_engine import synthetic
from ctc_engine.classification.spectrum import effective_days
from ctc_engine.plots.elements.colours import GREY
from tests.engine.plots.test_composites import contours
from tests.engine.plots.test_figures import overlaps
from tests.operation import ensemble

MAPS = synthetic.pressure(days=430, step=5)


@pytest.fixture(scope="module")
def fitted():
    return ctc.fit(MAPS[:400], "ward", k=3, preprocessing={"pca": 4}, regimes={"min_days": 3})


def test_the_eofs_are_scikit_learns_and_a_map_is_the_regression_on_its_component(fitted):
    values = MAPS[:400].values.reshape(400, -1) / 100
    weights = np.cos(np.radians(MAPS.lat.values)).repeat(len(MAPS.lon))
    pca = PCA(4, svd_solver="full").fit(weighted := values * np.sqrt(weights / weights.sum()))
    eofs = fitted.summary.eofs
    assert [eof.share for eof in eofs] == pytest.approx(pca.explained_variance_ratio_, rel=1e-4)
    score = pca.transform(weighted)[:, 0]
    regression = (score / score.std()) @ (values - values.mean(axis=0)) / 400
    first = fitted.plot("eofs").axes[0]
    assert eofs[0].sd * contours(first, filled=True).zmax == pytest.approx(np.abs(regression).max(), rel=1e-3)
    assert first.get_title("right").startswith(f"{eofs[0].share:.1%}")
    bars = fitted.plot("scree").axes[0].containers[0].lines[2][0].get_segments()
    assert np.ptp(bars, axis=1)[:, 1] == pytest.approx([200 * eof.error for eof in eofs])


@pytest.mark.parametrize("kind", ["white", "red", "smoothed", "winters"])
def test_norths_error_is_the_spread_of_a_variance_between_records(kind):
    noise = np.random.default_rng(0).standard_normal((3700, 300))
    taps, memory = {"white": ([1], [1]), "smoothed": (np.hanning(15), [1])}.get(kind, ([1], [1, -0.8]))
    numbers = np.flatnonzero(np.arange(3650) % 365 < (90 if kind == "winters" else 365))
    series = lfilter(taps, memory, noise, axis=0)[50:][numbers]
    errors = series.var(axis=0) * np.sqrt(2 / effective_days(series - series.mean(axis=0), numbers))
    assert errors.mean() == pytest.approx(series.var(axis=0).std(), rel=0.2)


def test_a_mixture_has_eofs_and_a_model_without_them_says_why(fitted):
    assert len(ctc.fit(MAPS[:200], "gmm", k=2, restarts=1).plot("scree").axes[1].lines[0].get_xdata()) == 10
    with pytest.raises(ctc.InputError, match="pca"):
        ctc.fit(MAPS[:30], "ward", k=2).plot("eofs")
    older = replace(fitted.classification, summary=fitted.summary.model_copy(update={"eofs": None}))
    with pytest.raises(ctc.InputError, match="Fit it again"):
        ctc.Fitted(older).plot("scree")


def test_life_cycles_are_the_runs_above_the_threshold_and_span_new_days(fitted):
    days = pd.concat([fitted.catalogue, fitted.assign(MAPS[400:])])
    expected = set()
    for type in "123":
        for above, run in groupby(days[type].items(), lambda day: day[1] > 1):
            if above and len(run := pd.Series(dict(run))) >= 3:
                expected.add((int(type), run.index[0], run.idxmax(), run.index[-1], len(run), run.max()))
    table = fitted.life_cycles(days)
    assert set(table.drop(columns=["name", "complete"]).itertuples(index=False)) == expected
    one = table[table.complete].iloc[3]
    inside = dict.fromkeys(["start", "end"], f"{one.maximum:%Y-%m-%d}")
    assert one.tolist() in fitted.life_cycles(period=inside).values.tolist()
    assert (
        not fitted.life_cycles(days[: one.decay]).set_index(["type", "onset"]).complete[one.type, one.onset]
    )


def test_every_day_of_a_regime_is_in_the_table_though_its_life_cycle_began_in_another_month():
    found = ctc.fit(MAPS, "ward", k=3, selection={"months": [1, 3, 5, 7, 9, 11]}, regimes={"threshold": 0.5})
    table = found.life_cycles()
    listed = {(row.type, day) for row in table.itertuples() for day in pd.date_range(row.onset, row.decay)}
    assert {(type, day) for day, type in found.catalogue.type.items() if type < 4} <= listed
    assert (table.days < 5).any() and not table.complete[table.days < 5].any()


def test_the_indices_are_thick_in_life_cycles_and_no_regime_is_grey(fitted):
    period = {"start": "2001-03-01", "end": "2001-06-30"}
    days, axes = fitted.catalogue["2001-03-01":"2001-06-30"], fitted.plot("indices", period=period).axes[0]
    thin, thick = (line.get_ydata() for line in axes.lines[2:4])
    assert thin == pytest.approx(days["2"], abs=1e-3)
    cycles = fitted.life_cycles().query("type == 2")
    active = [((cycles.onset <= day) & (cycles.decay >= day)).any() for day in days.index]
    assert any(active) and np.isfinite(thick).tolist() == active
    assert axes.images[0].get_array()[0].tolist() == days.type.tolist()
    for image in axes.images[0], fitted.plot("calendar").axes[0].images[0]:
        assert image.to_rgba(4)[:3] == to_rgb(GREY)


def test_the_plume_shows_each_member_after_the_analyses(fitted, monkeypatch):
    run = fitted.forecast(ensemble("2002-02-05", [range(6), range(50, 56), range(90, 96)]))
    figure = fitted.plot("plume", run=run)
    lines, days = figure.axes[1].lines, run.attrs["runs"][0].days
    members = np.array([list(day.member_indices["2"].values()) for day in days]).T
    assert np.array([line.get_ydata()[15:] for line in lines[:3]]) == pytest.approx(members)
    assert lines[3].get_ydata()[15:] == pytest.approx(members.mean(axis=0))
    assert lines[4].get_ydata()[:15] == pytest.approx(fitted.catalogue["2"][-15:], abs=1e-3)
    assert len(figure.axes) == 3 and overlaps(figure, monkeypatch) == []


@pytest.mark.parametrize(
    ("attempt", "why"),
    [
        (lambda fitted: fitted.plot("plume"), "Give a run"),
        (lambda fitted: fitted.plot("plume", run=fitted.catalogue), "`forecast` gave"),
        (lambda fitted: fitted.plot("calendar", days=fitted.catalogue), "only for `indices`"),
        (lambda fitted: fitted.plot("indices", period={"start": "2050-01-01"}), "No day"),
        (lambda fitted: fitted.life_cycles(fitted.types), "table by date"),
        (lambda fitted: fitted.life_cycles(pd.concat([fitted.catalogue] * 2)), "2001-01-01 twice"),
        (lambda _: ctc.fit(MAPS[:30], "ward", k=2).life_cycles(), "no regime indices"),
    ],
)
def test_what_cannot_be_shown_says_why(fitted, attempt, why):
    with pytest.raises(ctc.InputError, match=why):
        attempt(fitted)
