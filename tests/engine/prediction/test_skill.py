from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq, minimize_scalar
from sklearn.metrics import brier_score_loss

from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from ctc_engine.prediction.forecast import forecast
from ctc_engine.prediction.outlook import outlook
from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.packing import PackedRun, date_number
from ctc_engine.prediction.skill.verification import verify
from ctc_engine.specs.forecast import ForecastDay, ForecastRun
from ctc_engine.specs.impact import QUANTILES, Distribution, Distributions, SeriesDistributions
from ctc_engine.specs.outlook import OutlookSpec
from ctc_engine.specs.verification import VerificationSpec
from tests.engine.fields import run
from tests.engine.prediction import coverage
from tests.engine.prediction.ensembles import CLIMATE, TYPES, Weather, shares
from tests.engine.prediction.test_forecast import ensemble


def packed(runs):
    return list(map(PackedRun.of, runs))


def verified(runs, analysed, against=None, types=TYPES, **spec):
    return verify(
        packed(runs), analysed, types, "standard", VerificationSpec(**spec), against and packed(against)
    )


def calibrated(weather, runs):
    return calibrate(runs, packed(runs), weather.analysed)


def test_scores_of_a_case_worked_by_hand():
    shares, usual = {"1": 0.5, "2": 0.25, "3": 0.25}, {"1": 0.2, "2": 0.3, "3": 0.5}
    facts = {"lead_days": 1, "type": 1, "members": 4, "member_types": {}, "outliers": 0, "flags": []}
    days = [
        ForecastDay(date=d, probabilities=shares, climatology=usual, **facts)
        for d in ("2001-03-02", "2001-03-09")
    ]
    runs = [ForecastRun(start=f"2001-03-0{n}T00:00", days=[day]) for n, day in zip((1, 8), days, strict=True)]
    (skill,) = verified(runs, {"2001-02-28": 3, "2001-03-02": 1}, types=TYPES[:3]).leads
    assert (skill.cases, skill.brier, skill.hit_rate, skill.persistence_brier) == (1, 0.375, 1, 2)
    assert skill.fair_brier == pytest.approx(0.375 - 0.625 / 3)
    assert skill.climatology_skill == pytest.approx(1 - 0.375 / 0.98)
    assert [(one.forecast, one.observed, one.count) for one in skill.reliability] == [
        (0.25, 0, 2),
        (0.5, 1, 1),
    ]


def test_on_real_days_plus_growing_noise_brier_matches_and_skill_falls_with_lead(record):
    field = record("natlantic")
    found = run(field, "kmeans", k=8, restarts=3, selection={"period": {"end": "2008-12-31"}})
    final = {day["date"]: day["type"] for day in assign(found, field).days()}
    weather = field.values - field.values.mean(axis=0)

    def error(lead, random):
        return 0.5 * lead * weather[random.integers(len(weather))]

    runs = forecast(found, [ensemble(field, first, 5, 8, error) for first in range(2930, 3640, 12)])
    skills = verified(runs, final, types=found.types).leads
    for lead, skill in enumerate(skills):
        days = [one.days[lead] for one in runs]
        shares = np.array([np.bincount(list(day.member_types.values()), minlength=9) / 8 for day in days])
        brier = np.square(shares - np.eye(9)[[final[day.date] for day in days]]).sum(axis=1).mean()
        assert (skill.cases, skill.brier) == (60, pytest.approx(brier))
        assert skill.fair_brier == pytest.approx(brier - (shares * (1 - shares)).sum(axis=1).mean() / 7)
    assert skills[0].climatology_skill == 1
    assert (np.diff([skill.climatology_skill for skill in skills]) < 0).all()


@pytest.fixture(scope="module")
def desk():
    """Two runs a day, a rival that has some of the early ones, and each case as a row of pandas."""
    weather = Weather(130, 3)
    members = {hour: weather.members(8) for hour in (0, 12)}
    theirs = weather.members(5, 0.8)
    rows = [
        {
            "hour": hour,
            "first": first,
            "lead": lead,
            "date": pd.Timestamp(weather.dates[first + lead]),
            "type": weather.types[first + lead],
            "before": weather.types[first - 1] if first else 0,
            "ours": shares(own[first, lead]),
            "theirs": shares(theirs[first, lead]),
        }
        for hour, own in members.items()
        for first, lead in np.ndindex(130, 3)
    ]
    runs = [one for hour, own in members.items() for one in weather.runs(own, hour)]
    return weather, runs, weather.runs(theirs)[::3], pd.DataFrame(rows)


def assert_plain(leads, cases, type=None):
    columns = [type - 1] if type else [0, 1, 2, 3]
    assert [lead.lead_days for lead in leads] == sorted(set(cases.lead))
    for lead in leads:
        own = cases[cases.lead == lead.lead_days]
        truth, ours = np.eye(4)[own.type - 1][:, columns], np.stack(own.ours)[:, columns]
        brier = sum(brier_score_loss(*pair, pos_label=1) for pair in zip(truth.T, ours.T, strict=True))
        known = (own.before > 0).values
        persisted = np.square(np.eye(4)[own.before - 1][:, columns] - truth)[known].sum()
        hits = (np.stack(own.ours).argmax(1) + 1 == own.type)[own.type.isin(np.add(columns, 1))]
        assert (lead.cases, lead.brier) == (len(own), pytest.approx(brier))
        assert lead.climatology_skill == pytest.approx(
            1 - brier * len(own) / np.square(CLIMATE[columns] - truth).sum()
        )
        if persisted:
            assert lead.persistence_skill == pytest.approx(
                1 - np.square(ours - truth)[known].sum() / persisted
            )
        assert lead.hit_rate == (pytest.approx(hits.mean()) if len(hits) else None)
        tenths = pd.Series(truth.ravel()).groupby(np.minimum(ours.ravel() * 80 // 8, 9))
        assert [one.observed for one in lead.reliability] == pytest.approx(tenths.mean().tolist())


def test_each_choice_of_cases_equals_pandas_and_scikit_learn(desk):
    weather, runs, _, cases = desk
    period = {"start": "2001-01-20", "end": "2001-03-10"}
    for spec, chosen in [
        ({}, cases),
        ({"type": 2}, cases),
        ({"season": "MAM", "hour": 0}, cases[(cases.date >= "2001-03-01") & (cases.hour == 0)]),
        ({"period": period}, cases[cases.date.between(*period.values())]),
    ]:
        assert_plain(verified(runs, weather.analysed, **spec).leads, chosen, spec.get("type"))


def test_each_grouping_equals_pandas_and_scikit_learn(desk):
    weather, runs, _, cases = desk
    labels = {
        "year": cases.date.dt.strftime("%Y"),
        "month": cases.date.dt.strftime("%Y-%m"),
        "season": np.where(cases.date.dt.month < 3, "DJF", "MAM"),
        "hour": cases.hour.map("{:02} UTC".format),
    }
    for by, label in labels.items():
        groups = verified(runs, weather.analysed, by=by).groups
        assert [group.group for group in groups] == sorted(set(label))
        for group in groups:
            assert_plain(group.leads, cases[label == group.group])
    for type, group in enumerate(verified(runs, weather.analysed, by="type").groups, 1):
        assert_plain(group.leads, cases, type)


def test_systems_are_compared_on_their_common_cases_alone(desk):
    weather, runs, rival, cases = desk
    common = cases[(cases.hour == 0) & (cases["first"] % 3 == 0)]
    leads = verified(runs, weather.analysed, rival).leads
    assert_plain(leads, common)
    for lead, (_, own) in zip(leads, common.groupby("lead"), strict=True):
        theirs = np.square(np.stack(own.theirs) - np.eye(4)[own.type - 1]).sum(1).mean()
        assert (lead.against_brier, lead.against_skill) == pytest.approx((theirs, 1 - lead.brier / theirs))
    assert "no analysed day from the same start" in verified(runs[130:], weather.analysed, rival).notes[0]


def test_a_carried_run_is_held_against_its_own_classification_on_either_side_of_a_comparison():
    weather = Weather(30, leads=1)
    former = weather.types.copy()
    former[:10] = former[:10] % 4 + 1
    outcomes = dict(zip(map(date_number, weather.dates), former.tolist(), strict=True))
    # Each is right on every day, by the classification that typed it.
    own, theirs = (weather.packed(weather.by_case(types)[..., None]) for types in (weather.types, former))
    carried = [run._replace(outcomes=outcomes, typed_by="former") for run in theirs[:12]] + theirs[12:]
    for runs, rival in (own, carried), (carried, own):
        found = verify(runs, weather.analysed, TYPES, "standard", against=rival)
        assert [(lead.brier, lead.against_brier) for lead in found.leads] == [(0, 0)]
        assert found.notes[-1].startswith("In 12 of the 30 cases")
    later = VerificationSpec(period={"start": weather.dates[12]})
    for runs, spec in (own, later), (carried, None):
        assert "refit" not in str(verify(runs, weather.analysed, TYPES, "standard", spec, carried).notes)


def test_too_few_days_or_no_errors_give_no_interval_rather_than_a_narrow_one(desk):
    weather, runs, _, _ = desk
    short = verified(runs[:40], weather.analysed)
    assert ({lead.brier_low for lead in short.leads}, len(short.notes)) == ({None}, 1)
    perfect = weather.runs(weather.by_case(weather.types)[..., None])
    assert {(one.hit_rate, one.hit_rate_low) for one in verified(perfect, weather.analysed).leads} == {
        (1, None)
    }
    assert verified([], {}).leads == verified(runs, {}, by="type").groups == []
    with pytest.raises(InputError, match="1 to 4"):
        verified(runs, weather.analysed, type=5)


def test_intervals_from_four_months_of_persistent_weather_hold_the_truth():
    found = coverage.coverage(coverage.truth(0.85, 20_000), 120, 0.85, 60)
    assert all(0.89 <= found[name][0] <= 0.99 for name in coverage.SCORES), found


@pytest.mark.parametrize(("shared", "least", "most"), [(0.9, 0.1, 1), (0, -0.01, 0.01)])
def test_calibration_mends_an_overconfident_ensemble_and_spares_a_reliable_one(shared, least, most):
    weather = Weather(400)
    members = weather.members(51, shared)
    runs = calibrated(weather, weather.runs(members))
    truth = np.eye(4)[weather.by_case(weather.types) - 1][40:]
    blended = np.array([[list(day.calibrated.values()) for day in one.days] for one in runs[40:]])
    raw, mended = (np.square(one - truth).sum(axis=(0, 2)) for one in (shares(members)[40:], blended))
    assert least < 1 - mended.sum() / raw.sum() < most
    later = verified(runs[40:], weather.analysed).leads
    assert [lead.calibrated_skill for lead in later] == pytest.approx(1 - mended / raw)


def test_the_weight_is_scipys_best_on_the_days_before_the_run_and_later_ones_change_nothing():
    weather = Weather(70, 4)
    members = weather.members(10, 0.7)
    runs = weather.runs(members)
    found = calibrated(weather, runs)
    truth = np.eye(4)[weather.by_case(weather.types) - 1]
    for lead, day in enumerate(found[60].days):
        said, seen = shares(members)[: 60 - lead, lead], truth[: 60 - lead, lead]
        best = minimize_scalar(
            lambda w, said=said, seen=seen: np.square(w * said + (1 - w) * CLIMATE - seen).sum(),
            bounds=(0, 1),
        )
        assert day.calibration_weight == pytest.approx(best.x, abs=1e-4)
        assert [one.days[lead].calibrated is not None for one in found].index(True) == 30 + lead
    (alone,) = calibrate([runs[60]], packed(runs[59::-1]), dict(list(weather.analysed.items())[:60]))
    assert [day.calibration_weight for day in alone.days] == pytest.approx(
        [day.calibration_weight for day in found[60].days]
    )


def test_the_outlook_equals_plain_counting():
    weather = Weather(3, 12)
    members, indices = weather.members(30), weather.random.normal(size=(12, 30))
    _, before, newest = weather.runs(members)
    for day, row in zip(newest.days, indices, strict=True):
        day.member_indices = {"2": {str(member): index for member, index in enumerate(row)}}
    found = outlook(newest, before, TYPES, OutlookSpec(window=5, lasts=3))
    assert [(window.days, window.common_days) for window in found.windows] == [(5, 5), (5, 5), (2, 1)]
    for window, first in zip(found.windows, (0, 5, 10), strict=True):
        now, then = members[2, first : first + 5], members[1, first + 1 : first + 6]
        for one in window.types:
            spells = [[len(list(days)) for type, days in groupby(path) if type == one.type] for path in now.T]
            longest = np.array([max(own, default=0) for own in spells])
            change = np.mean(now[: len(then)] == one.type) - np.mean(then == one.type)
            expected = np.mean(now == one.type), np.mean(longest > 0), change, CLIMATE[one.type - 1]
            assert (one.share, one.occurs, one.change, one.climatology) == pytest.approx(expected)
            assert one.lasts == (np.mean(longest >= 3) if first < 10 else None)
        quantiles = np.percentile(indices[first : first + 5].mean(0), [10, 25, 50, 75, 90])
        assert list(dict(window.types[1].index).values()) == pytest.approx(quantiles)
        assert window.types[0].index is None


def test_a_spell_is_counted_neither_across_a_missing_day_nor_in_a_member_that_ends_early():
    weather = Weather(1, 6)
    (issued,) = weather.runs(np.tile([1, 1, 2], (1, 6, 1)))
    del issued.days[5].member_types["2"], issued.days[1]
    gapped, short = outlook(issued, None, TYPES, OutlookSpec(window=3, lasts=2)).windows
    assert (gapped.days, gapped.types[0].lasts, gapped.types[0].change) == (2, None, None)
    assert (short.members, short.types[0].lasts) == (2, 1)


@pytest.mark.parametrize("quantity", ["temperature", "precipitation"])
def test_the_expected_impact_is_the_mixture_that_scipy_solves(quantity):
    def uniform(low, days=100):
        values = low + 4 * np.array(QUANTILES)
        shares = {"event_share": low / 10, "quantiles": values + 50, "anomaly_quantiles": values}
        return Distribution(days=days, mean=low + 52, anomaly=low + 2, **shares)

    weather = Weather(1, 4)
    members = weather.members(30)
    by_type = {1: uniform(0), 2: uniform(2), 3: uniform(9, days=3)}
    normals = {f"01-0{day}": float(day) for day in (1, 2, 3)}
    series = SeriesDistributions(
        name="a", by_type={"DJF": by_type}, all_types={"DJF": uniform(1)}, normals=normals
    )
    impact = Distributions(quantity=quantity, units="", event="", lag=0, series=[series])
    found = outlook(weather.runs(members)[0], None, TYPES, OutlookSpec(window=3), impact)
    (mixed,), beyond = (window.impacts for window in found.windows)
    weights, lows = shares(members)[0, :3] / 3, np.array([0, 2, 1, 1])
    starts = lows + (np.arange(1, 4)[:, None] if quantity == "temperature" else 50)
    assert (mixed.mean, mixed.event_chance) == pytest.approx(
        ((weights * (starts + 2)).sum(), (weights * lows).sum() / 10)
    )
    for name, value in mixed.quantiles:
        level = int(name[1:]) / 100
        exact = brentq(
            lambda x, level=level: (weights * np.clip((x - starts) / 4, 0, 1)).sum() - level, -9, 99
        )
        assert value == pytest.approx(exact, abs=0.02)
    assert (beyond, len(found.notes)) == ([], 1)
