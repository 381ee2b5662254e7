"""Days and members that continue from the maps before them."""

from dataclasses import replace

import numpy as np
import pytest

import ctc_engine as ctc
from ctc_engine.prediction.forecast import forecast
from ctc_engine.readers import Run
from ctc_engine.workflows.predicting import recalling
from tests.engine.fields import noise, part_of

SETTINGS = [
    {"preprocessing": {"sequence": 3}},
    {"preprocessing": {"low_pass": 6, "normalise": "map", "sequence": 2}, "regimes": {"min_days": 3}},
    {"preprocessing": {"high_pass": 8}, "selection": {"coarsen": 2}},
]


@pytest.fixture(scope="module")
def field():
    return noise(460, 6, 8, 2)


@pytest.fixture(scope="module", params=SETTINGS)
def fitted(request, field, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.nc"
    ctc.fit(part_of(field, slice(400)), "ward", k=4, **request.param).save(path)
    return ctc.load(path)


def test_a_saved_model_types_the_day_after_its_record(field, fitted):
    alone, together = (fitted.assign(part_of(field, slice(first, 401))) for first in (400, 0))
    assert alone.to_csv() == together[-1:].to_csv()


def test_earlier_days_can_be_passed_in(field, fitted):
    alone = fitted.assign(
        part_of(field, slice(410, 411)), earlier=part_of(field, slice(400, 410)).to_xarray()
    )
    assert alone.to_csv() == fitted.assign(part_of(field, slice(411)))[-1:].to_csv()


def test_a_period_is_typed_with_the_days_around_it(field, fitted):
    day = fitted.assign(field.to_xarray(), period={"start": "2002-02-28", "end": "2002-03-01"})
    assert day.to_csv() == fitted.assign(field)["2002-02-28":"2002-03-01"].to_csv()


def test_members_have_a_type_from_lead_0_and_see_no_later_analysis(field, fitted):
    member = replace(part_of(field, slice(420, 430)), values=field.values[100:110])
    recall = recalling(fitted.classification, field)
    (run,) = forecast(fitted.classification, [Run("2002-02-25T00:00", {0: member})], recall=recall)
    joined = replace(part_of(field, slice(430)), values=np.vstack([field.values[:420], member.values]))
    days = fitted.assign(joined)[-10:]
    assert [(day.lead_days, day.type) for day in run.days] == list(enumerate(days.type))
    assert not any("lack" in note for note in run.notes if "No regime" not in note)
    if "1" in days:
        assert [day.member_indices["1"]["0"] for day in run.days] == days["1"].tolist()


def test_a_run_from_midday_is_joined_to_the_analyses(field, fitted):
    member, recall = part_of(field, slice(421, 430)), recalling(fitted.classification, field)
    (run,) = forecast(fitted.classification, [Run("2002-02-25T12:00", {0: member})], recall=recall)
    joined = part_of(field, slice(430))
    joined.values[420] = (joined.values[419] + joined.values[421]) / 2
    assert [(day.lead_days, day.type) for day in run.days] == list(
        enumerate(fitted.assign(joined).type[-9:], 1)
    )
