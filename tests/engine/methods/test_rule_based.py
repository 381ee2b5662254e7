"""Jenkinson-Collison and the Grosswettertypes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_engine.classification import model_file
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import assign
from ctc_engine.prediction.forecast import forecast
from ctc_engine.readers import Run
from ctc_engine.specs.lamb import DIRECTIONS, gale_index
from ctc_engine.text.exports import days_as_csv, untyped
from tests.engine.fields import field_of, mirrored, names_of, noise, part_of, run

ALPS = {"lat": 45, "lon": 10}


@pytest.mark.parametrize("k", [27, 11])
@pytest.mark.parametrize("anomaly", ["none", "seasonal"])
def test_jenkinson_gives_cost733class_type_on_every_day(record, cost733, k, anomaly):
    found = run(record("ncep_europe"), "jenkinson", centre=ALPS, k=k, preprocessing={"anomaly": anomaly})
    assert np.array_equal(found.catalogue.types, cost733[f"jct{k}"])


def test_jenkinson_agrees_with_crus_lamb_types(record, shared):
    cru = pd.read_csv(shared / "reference/lamb_jenkinson_cru_1871-2019.csv", skipinitialspace=True)
    cru = cru[cru.year.between(2001, 2010)]
    winds = dict(enumerate([*DIRECTIONS[3:], *DIRECTIONS[:3]], 1))
    names = {-1: "U", 0: "A", 20: "C"}
    names |= {
        base + n: kind + wind for base, kind in [(0, "A"), (10, ""), (20, "C")] for n, wind in winds.items()
    }
    found = run(record("natlantic"), "jenkinson", centre={"lat": 55, "lon": -5})
    assert np.mean(names_of(found) == cru.LWT.map(names)) == pytest.approx(0.760, abs=5e-4)
    correlations = [np.corrcoef(found.catalogue.indices[name], cru[name])[0, 1] for name in "wsz"]
    assert correlations == pytest.approx([0.988, 0.971, 0.976], abs=5e-4)
    assert set(found.catalogue.days()[0]["indices"]) == {"w", "s", "f", "z", "direction", "g"}
    # CRU prints a tenth, of indices that it has not rounded.
    assert np.abs(gale_index(cru.f, cru.z) - cru.g).max() < 0.11
    assert np.corrcoef(found.catalogue.indices["g"], cru.g)[0, 1] > 0.96


@pytest.mark.parametrize(
    ("options", "k"),
    [({"unclassified_below": 0}, 26), ({"k": 10}, 10), ({"k": 11, "unclassified_below": 0}, 10)],
)
def test_without_the_limit_only_the_unclassified_days_change(record, cost733, options, k):
    found, theirs = run(record("ncep_europe"), "jenkinson", centre=ALPS, **options), cost733[f"jct{k + 1}"]
    assert (found.summary.k, found.model.spec.method.k, found.types[-1].name) == (k, k, "A")
    assert np.array_equal(found.catalogue.types == theirs, theirs <= k)
    assert not any("unclassified" in note for note in found.summary.notes)


def test_the_limit_moves_and_a_large_unclassified_share_is_told(record):
    found = run(record("ncep_europe"), "jenkinson", centre=ALPS, unclassified_below=7.5)
    weak = np.maximum(found.catalogue.indices["f"], np.abs(found.catalogue.indices["z"])) < 7.5
    assert np.array_equal(names_of(found) == "U", weak)
    (note,) = (note for note in found.summary.notes if "`unclassified_below`" in note)
    assert note.startswith(f"{weak.mean():.0%} of the days")
    with pytest.raises(ValueError, match="k=26 has no unclassified type"):
        ctc.Jenkinson(centre=ALPS, k=26, unclassified_below=6)


def test_members_have_the_gale_index_and_its_column_follows_the_released_ones():
    field = noise(20, 17, 21, 3)
    found = run(field, "jenkinson", centre=ALPS)
    (issued,) = forecast(found, [Run("2001-01-01T00:00", {0: part_of(field, slice(3))})])
    days = found.catalogue.days()[:3]
    assert [day.member_indices for day in issued.days] == [{"g": {"0": day["indices"]["g"]}} for day in days]
    header = days_as_csv([days[0], untyped("2002-01-01", None) | {"probabilities": {"1": 1}}]).split()[0]
    assert header.endswith("index_z,index_direction,probability_1,index_g,name")


@pytest.mark.parametrize("k", [8, 10, 18, 26])
def test_gwt_gives_cost733class_type_on_98_percent_of_days(record, cost733, k):
    assert np.mean(run(record("ncep_europe"), "gwt", k=k).catalogue.types == cost733[f"gwt{k}"]) >= 0.98


@pytest.mark.parametrize("name", ["jenkinson", "gwt"])
def test_south_of_the_equator_a_mirrored_map_has_the_mirrored_wind(record, name):
    field = record("ncep_europe")
    options = [{"centre": {"lat": lat, "lon": 10}} if name == "jenkinson" else {"k": 18} for lat in (45, -45)]
    north, south = (
        names_of(run(field, name, **options[0])),
        names_of(run(mirrored(field), name, **options[1])),
    )
    assert south.tolist() == [one.translate(str.maketrans("NS", "SN")) for one in north]


@pytest.mark.known_answer("jenkinson")
def test_jenkinson_interpolates_across_the_date_line():
    grid = Grid(np.arange(20.0, 80, 4), np.arange(-180.0, 180, 4))
    rising_east = (grid.lon % 360 - 180).clip(-30, 30) * np.ones((len(grid.lat), 1))
    field = replace(field_of(1013 + np.linspace(0.8, 1, 30)[:, None, None] * rising_east), grid=grid)
    found = run(field, "jenkinson", centre={"lat": 49, "lon": 183})
    assert set(names_of(found)) == {"S"}
    assert found.catalogue.indices["s"][-1] == pytest.approx(10 / np.cos(np.radians(49)))
    assert "only 1 of the 27 types" in found.summary.notes[0]


def test_jenkinson_refuses_points_beyond_the_grid_and_other_quantities(record):
    with pytest.raises(InputError, match="55°N to 75°N"):
        run(noise(40, 9, 11), "jenkinson", centre={"lat": 65, "lon": 0})
    with pytest.raises(InputError, match="sea-level pressure"):
        run(record("weurope_z500"), "jenkinson", centre={"lat": 45, "lon": -3})


@pytest.mark.parametrize(
    "method", [{"name": "jenkinson", "centre": {"lat": 45, "lon": -5}}, {"name": "gwt", "k": 26}]
)
def test_a_named_types_character_follows_its_name(era, method):
    found = {info.name: info.character for info in run(era, **method).types if info.days}
    for name, character in found.items():
        usual = "smooth" if name == "U" else "high-low combination"
        assert character == {"C": "cyclonic", "A": "anticyclonic"}.get(name[0], usual), name
    assert {"CE", "A"} <= set(found)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("days", [1, 10])
@pytest.mark.parametrize("method", [{"name": "jenkinson", "centre": ALPS}, {"name": "gwt", "k": 18}])
def test_a_fixed_rule_needs_no_record_and_then_calls_no_day_an_outlier(method, days, tmp_path):
    field = noise(400, 17, 21, 3)
    expected = run(field, **method).catalogue
    run(part_of(field, slice(days)), **method).save(tmp_path / "model.nc")
    short = model_file.load(tmp_path / "model.nc")
    later = assign(short, field).catalogue
    assert np.array_equal(short.catalogue.types, expected.types[:days])
    assert np.array_equal(later.types, expected.types)
    assert expected.outlier.any() and not later.outlier.any()
    assert any(f"of only {days} day" in note for note in short.summary.notes)


def test_gwts_indifferent_types_need_no_record_either(record):
    field = record("ncep_europe")
    expected, short = run(field, "gwt", k=26), run(part_of(field, slice(10)), "gwt", k=26)
    assert np.mean(assign(short, field).catalogue.types == expected.catalogue.types) > 0.98


def test_indices_that_a_few_days_would_standardise_are_refused():
    with pytest.raises(InputError, match="10 are too few"):
        ctc.fit(noise(10, 17, 21, 3), "gwt", k=10, regimes={})
