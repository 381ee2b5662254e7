from dataclasses import replace

import numpy as np
import pytest

import ctc_engine as ctc
from ctc_engine.data.grid import Grid
from tests.engine.fields import field_of

SHAPES = np.random.default_rng(0).standard_normal((5, 8, 9))


def planted(*days, seed=0):
    """So many days of each shape, in spells of ten."""
    labels = (
        np.random.default_rng(seed).permutation(np.repeat(range(len(days)), np.array(days) // 10)).repeat(10)
    )
    return field_of(
        1013 + 5 * SHAPES[labels] + np.random.default_rng(seed).standard_normal((len(labels), 8, 9))
    )


def test_a_refit_on_eight_of_ten_years_keeps_its_numbers_and_names(record):
    real, eight = record("natlantic"), {"period": {"end": "2008-12-31"}}
    old = ctc.fit(real, "kmeans", k=9).renamed({3: "Ridge"})
    free, kept = (ctc.fit(real, "kmeans", k=9, selection=eight, match=like) for like in (None, old))
    agreement = [np.mean(one.catalogue.type == old.catalogue.type[:"2008"]) for one in (free, kept)]
    assert agreement[0] < agreement[1]
    assert kept.types.name[3] == "Ridge"
    area = real.grid.area
    for pair in (pair for pair in kept.summary.match if pair.was):
        maps = [one.composites()["anomaly"].sel(type=pair.type).values.ravel() for one in (old, kept)]
        covariance = np.cov(maps, aweights=area)
        assert pair.correlation == pytest.approx(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))


@pytest.mark.parametrize("method", ["ward", "gmm"])
def test_no_number_changes_its_meaning(method, tmp_path):
    old = ctc.fit(planted(200, 160, 120, 80), "ward", k=4).renamed({1: "West", 4: "Gone"})
    field = planted(100, 140, 180, 0, 220, seed=1)
    free, new = (ctc.fit(field, method, k=4, regimes={"threshold": None}, match=like) for like in (None, old))
    assert new.types.days.tolist() == [100, 140, 180, 0, 220]
    assert new.types.name.tolist() == ["West", "Type 2", "Type 3", "Gone", "Type 5"]
    assert [(pair.type, pair.was) for pair in new.summary.match] == [(1, 1), (2, 2), (3, 3), (5, None)]
    assert new.catalogue["5"].equals(free.catalogue["1"])
    new.save(tmp_path / "model.nc")
    again = ctc.load(tmp_path / "model.nc").assign(field)
    assert again[new.catalogue.columns].equals(new.catalogue)
    assert np.isnan(new.composites()["mean"].sel(type=4)).all()
    assert ctc.evaluate(new).metrics.ev.item() == pytest.approx(free.summary.ev)
    assert ctc.fit(field, "ward", k=4, match=tmp_path / "model.nc").types.equals(new.types)


def test_no_regime_stays_the_last():
    old = ctc.fit(planted(100, 80, 60, 40), "ward", k=4, regimes={})
    same = ctc.fit(planted(40, 60, 80, 100), "ward", k=4, regimes={}, match=old)
    assert [(pair.type, pair.was) for pair in same.summary.match] == [(n, n) for n in range(1, 6)]
    more = ctc.fit(planted(40, 60, 80, 100, 120), "ward", k=5, regimes={}, match=old)
    assert more.types.name.tolist()[4:] == ["Type 5", "Type 6", "No regime"]
    assert (more.summary.match[-1].type, more.summary.match[-1].was) == (7, 5)


def test_a_fixed_rule_matches_itself_whatever_its_rare_types_look_like(record):
    real, rule = record("natlantic"), {"centre": {"lat": 55, "lon": -20}}
    old = ctc.fit(real, "jenkinson", selection={"period": {"end": "2001-03-01"}}, **rule).renamed({1: "Mine"})
    new = ctc.fit(real, "jenkinson", match=old, **rule)
    assert new.types.name.equals(old.types.name)


@pytest.mark.parametrize("rule", [{"unclassified_below": 4}, {"k": 26}, {"k": 11}])
def test_no_day_takes_another_of_its_rules_names(record, rule):
    real = record("natlantic")
    old = ctc.fit(
        real, "jenkinson", centre={"lat": 55, "lon": -20}, selection={"period": {"end": "2001-12-31"}}
    )
    rule = rule | {"centre": {"lat": 50, "lon": -30}, "selection": {"period": {"start": "2010-01-01"}}}
    plain, new = (ctc.fit(real, "jenkinson", match=match, **rule) for match in (None, old))
    assert new.catalogue.name.equals(plain.catalogue.name)
    assert new.types.name.equals(old.types.name)


def test_a_fresh_number_takes_no_name_that_is_in_use():
    old = ctc.fit(planted(90, 60, 30), "ward", k=3).merge({"Common": [1, 2]})
    assert old.types.name.tolist() == ["Common", "Type 3"]
    new = ctc.fit(planted(90, 60, 30), "ward", k=3, match=old)
    assert new.types.name.tolist() == ["Common", "Type 3", "Type 3 (new)", "Type 4"]


def test_another_part_of_the_world_cannot_be_matched():
    field = planted(50, 50)
    elsewhere = replace(field, grid=Grid(field.grid.lat, field.grid.lon + 35))
    with pytest.raises(ctc.InputError, match="share under half"):
        ctc.fit(elsewhere, "ward", k=2, match=ctc.fit(field, "ward", k=2))
