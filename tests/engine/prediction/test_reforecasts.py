from dataclasses import replace

import numpy as np
import pytest

from ctc_engine.prediction import reforecasts
from ctc_engine.prediction.conform import place
from ctc_engine.prediction.drift import Drift, served
from tests.engine.fields import noise, part_of, run
from tests.engine.prediction.test_forecast import ensemble, firsts


@pytest.fixture(scope="module")
def decades():
    field = noise(4400, 6, 7, 1.5)
    return field, run(field, "kmeans", k=3, restarts=1).model.preparation


def removed(preparation, past, issued):
    fields, _ = place(preparation, issued.members[0])
    return fields[0].values - Drift(preparation, past).removed(fields, issued)[0].values


def test_kept_means_correct_a_run_as_their_members_do(decades, tmp_path):
    field, preparation = decades
    past = [
        ensemble(field, day, 4, 3, lambda _, random: random.normal(size=42)) for day in firsts(200, range(10))
    ]
    past[0].members[0] = part_of(past[0].members[0], slice(2))
    assert reforecasts.keep(preparation, past, tmp_path).runs == len(past)
    issued = ensemble(field, 4218, 4, 1)
    np.testing.assert_allclose(
        removed(preparation, reforecasts.load([tmp_path]), issued),
        removed(preparation, past, issued),
        atol=1e-3,
    )


@pytest.mark.parametrize(("theirs", "ours"), [(0, 12), (0, 18), (12, 0), (6, 6)])
def test_past_runs_of_another_hour_give_the_drift_at_the_runs_own_age(decades, theirs, ours):
    field, preparation = decades

    def from_hour(hour, first, growth=0):
        whole = ensemble(field, first, 4 + bool(hour), 1, lambda lead, _: growth * (lead - hour / 24))
        days = part_of(whole.members[0], slice(bool(hour), None))
        return replace(whole, start=f"{whole.start[:11]}{hour:02}:00", members={0: days})

    drifting, steady = ([from_hour(theirs, day, n) for day in firsts(200, range(10), 0)] for n in (2, 0))
    issued = from_hour(ours, 4218)
    found = removed(preparation, drifting, issued) - removed(preparation, steady, issued)
    known, wanted = (np.arange(4) + bool(hour) - hour / 24 for hour in (theirs, ours))
    np.testing.assert_allclose(found.mean(axis=1), np.interp(wanted, known, 2 * known), atol=1e-3)


def test_the_times_of_year_that_are_served_may_pass_the_new_year(decades):
    field, _ = decades

    def on(*days):
        one = ensemble(field, 0, 1, 1)
        return [replace(one, start=f"{year}-{day}T00:00") for year in range(2000, 2040, 4) for day in days]

    assert served(on("01-05", "07-01")) == ["06-16/07-16", "12-21/01-20"]
    assert served(on(*(f"{month:02}-{day}" for month in range(1, 13) for day in (10, 25)))) == ["01-01/12-31"]
