from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctc_engine.data import dates
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from ctc_engine.specs.dataset import Quantity
from tests.engine.fields import field_of, mirrored, names_of, noise, part_of, run


@pytest.fixture(scope="module")
def field():
    return noise(1095, 7, 9, 2)


@pytest.mark.parametrize("k", [9, 18, 27])
def test_it_gives_cost733class_type_on_every_day(record, cost733, k):
    found = run(record("ncep_europe"), "litynski", k=k, preprocessing={"area_weight": True})
    assert np.array_equal(found.catalogue.types, cost733[f"lit{k}"])


@pytest.mark.known_answer("litynski")
@pytest.mark.parametrize("calendar", ["standard", "noleap", "360_day"])
def test_slopes_and_levels_get_their_names_whatever_is_usual_in_the_season(calendar):
    """Each index is -1, 0 or 1 hPa beside an annual cycle of twice that, and the limits lie near 0.35."""
    southerly, westerly, level = np.random.default_rng(0).integers(-1, 2, (3, 3600, 1, 1))
    days = dates.from_ordinals(np.arange(3600), calendar)
    cycle = 2 * np.cos(2 * np.pi * dates.year_fraction(days, calendar))[:, None, None]
    north, east = np.linspace(-0.5, 0.5, 5)[:, None], np.linspace(-0.5, 0.5, 7)
    maps = 1013 + (level + cycle) + (southerly - cycle) * east - (westerly + cycle + 5) * north
    field = replace(field_of(maps), dates=days, calendar=calendar)
    found = run(field, "litynski", centre={"lat": 50, "lon": 5})
    expected = [
        (["N", "", "S"][s + 1] + ["E", "", "W"][w + 1] or "O") + "coa"[p + 1]
        for s, w, p in zip(southerly.flat, westerly.flat, level.flat, strict=True)
    ]
    assert names_of(found).tolist() == expected
    assert found.catalogue.indices["westerly"] == pytest.approx((westerly + cycle + 5).ravel(), abs=1e-3)


def test_south_of_the_equator_a_mirrored_map_has_the_mirrored_wind(field):
    north = names_of(run(field, "litynski", centre={"lat": 48, "lon": 3}))
    south = names_of(run(mirrored(field), "litynski", centre={"lat": -48, "lon": 3}))
    assert south.tolist() == [one.translate(str.maketrans("NS", "SN")) for one in north]


def test_a_box_may_cross_the_date_line(field):
    moved = replace(field, grid=Grid(field.grid.lat, field.grid.lon + 170))
    found = run(moved, "litynski", centre={"lat": 48, "lon": -172})
    assert found.catalogue.days() == run(field, "litynski", centre={"lat": 48, "lon": 18}).catalogue.days()


@pytest.mark.parametrize("coarsen", [1, 2])
def test_a_few_days_take_their_limits_from_the_reference(field, coarsen):
    whole = run(field, "litynski", selection={"coarsen": coarsen}).catalogue
    chosen = ["2001-01-02", "2002-07-30"]
    listed = run(field, "litynski", selection={"coarsen": coarsen, "dates": chosen}).catalogue
    assert np.array_equal(listed.types, whole.types[np.isin(whole.dates, listed.dates)])
    week = {"coarsen": coarsen, "period": {"end": "2001-01-07"}}
    found = run(field, "litynski", selection=week, preprocessing={"reference": {"end": "2003-12-31"}})
    assert np.array_equal(assign(found, field).catalogue.types, whole.types)


def test_a_season_has_the_years_types_between_its_middle_days(field):
    year, winter = (run(field, "litynski", selection=one).catalogue for one in ({}, {"months": [12, 1, 2]}))
    inner = winter.dates[(winter.dates % 10_000 >= 1216) | (winter.dates % 10_000 <= 215)]
    assert np.array_equal(*(one.types[np.isin(one.dates, inner)] for one in (year, winter)))


def test_a_short_record_is_noted_and_a_shorter_one_refused(field):
    notes = " ".join(run(part_of(field, slice(70)), "litynski").summary.notes)
    assert "Under 20 days are of month 3" in notes and "31 days or fewer" in notes
    assert not run(field, "litynski").summary.notes
    with pytest.raises(InputError, match="no month has as many"):
        run(part_of(field, slice(19)), "litynski")


def test_a_masked_point_takes_the_one_opposite_with_it_and_a_new_gap_leaves_no_type(field):
    gappy = part_of(field, slice(None))
    gappy.values[5, 9] = np.nan
    found, maps = run(gappy, "litynski"), np.delete(field.values.reshape(-1, 7, 9).astype("f8"), 1, axis=1)
    assert found.catalogue.indices["southerly"] == pytest.approx((maps[..., -1] - maps[..., 0]).mean(axis=1))
    gappy.values[1, 0] = np.nan
    assert pd.DataFrame(assign(found, part_of(gappy, [0, 1])).days()).reason[1] == "too_little_area"


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"centre": {"lat": 50, "lon": 40}}, "`centre` lies outside"),
        ({"grid": Grid(np.linspace(-30, 30, 7), np.arange(9.0))}, {}, "in one hemisphere"),
        ({"grid": Grid(np.linspace(30, 60, 7), np.arange(9.0) * 40)}, {}, "goes round the globe"),
        ({"grid": Grid(np.linspace(0, 12, 7), np.arange(9.0))}, {}, "near the equator"),
        ({"quantity": Quantity(name="temperature", units="K")}, {}, "pressure or height"),
    ],
)
def test_what_has_no_wind_is_refused(field, change, options, cause):
    with pytest.raises(InputError, match=cause):
        run(replace(field, **change), "litynski", **options)
