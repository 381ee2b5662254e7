"""The method `patterns`, against plain NumPy and MiLES."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_engine import synthetic

DAYS = (synthetic.pressure(days=760, step=5) / 100).assign_attrs(units="hPa")
FIELD = ctc.read(DAYS)
ANOMALIES = (DAYS - DAYS.astype("f8").mean("time")).assign_attrs(units="hPa")
NAMES = ["West", "=Block", "Ridge", "Trough"]
MAPS = (0.6 * ANOMALIES[[5, 200, 400, 600]]).rename(time="regime").drop_vars("regime").rename("anomaly")
MAPS = MAPS.assign_coords(name=("regime", NAMES)).assign_attrs(units="hPa", long_name="pressure anomaly")
MAPS.attrs.pop("standard_name", None)
WHOLE = (MAPS + DAYS.mean("time")).drop_attrs(deep=False).assign_attrs(units="hPa").rename("centroid")


def plain(days, maps, by="distance"):
    days, maps = xr.align(days, maps)
    weights = np.cos(np.radians(days.lat))
    if by == "distance":
        return ((days - maps) ** 2).weighted(weights).mean(["lat", "lon"]).argmin("regime").values + 1
    weights = weights.broadcast_like(days[0].drop_vars("time"))
    return xr.corr(days, maps, ["lat", "lon"], weights).argmax("regime").values + 1


def typed(maps=MAPS, data=FIELD, **options):
    return ctc.fit(data, "patterns", patterns=maps, **options)


def types(*given, **options):
    return typed(*given, **options).catalogue["type"].tolist()


@pytest.mark.parametrize("by", ["distance", "correlation"])
@pytest.mark.known_answer("patterns")
def test_a_day_takes_the_nearest_or_the_best_correlated_even_from_a_saved_model(by, tmp_path):
    found = typed(by=by, selection={"months": [12, 1, 2]}, preprocessing={"reference": {}})
    winter = DAYS.time.dt.month.isin([12, 1, 2])
    expected = plain(DAYS - DAYS[winter].astype("f8").mean("time"), MAPS, by)
    assert found.catalogue["type"].tolist() == expected[winter].tolist()
    assert found.types["name"].tolist() == NAMES
    found.save(tmp_path / "model.nc")
    assert ctc.load(tmp_path / "model.nc").assign(FIELD)["type"].tolist() == expected.tolist()


@pytest.mark.parametrize(("by", "share"), [("distance", 0.636), ("correlation", 0.628)])
def test_miles_regimes_are_reproduced(by, share, record, shared):
    file = shared / "reference/miles_regime_patterns.nc"
    found = typed(file, record("weurope_z500"), by=by, selection={"months": [12, 1, 2]}).catalogue["type"]
    theirs = pd.read_csv(shared / "reference/miles_regimes_djf_1979-2017.csv", index_col=0, parse_dates=True)
    assert len(found) == 993
    assert np.mean(found == theirs["type"][found.index]) == pytest.approx(share, abs=0.0005)


@pytest.mark.parametrize("anomaly", ["mean", "seasonal", "none"])
def test_the_composites_of_kmeans_give_its_catalogue_back(anomaly, tmp_path):
    options = {"preprocessing": {"anomaly": anomaly}, "selection": {"coarsen": 2, "months": [1, 2, 3, 4]}}
    own = ctc.fit(FIELD, "kmeans", k=5, restarts=2, **options).renamed({2: "Blocked"})
    own.composites().to_netcdf(tmp_path / "composites.nc")
    again = typed(tmp_path / "composites.nc", **options)
    assert again.catalogue[["type", "name"]].equals(own.catalogue[["type", "name"]])


def test_a_type_without_a_map_keeps_its_number_and_takes_no_day():
    found = typed(MAPS.where(MAPS["name"] != "=Block"))
    assert (
        found.catalogue["type"].tolist()
        == np.array([1, 3, 4])[plain(ANOMALIES, MAPS[[0, 2, 3]]) - 1].tolist()
    )
    assert found.types["days"][2] == 0


def test_no_regime_is_no_pattern():
    own = ctc.fit(FIELD, "kmeans", k=3, restarts=2, regimes={})
    assert typed(own.composites(), regimes={}).types["name"].tolist() == own.types["name"].tolist()


def test_the_region_is_the_patterns_unless_one_is_asked_for():
    box = MAPS.sel(lat=slice(40, 60), lon=slice(-20, 10))
    assert types(box) == plain(ANOMALIES, box).tolist()
    with pytest.raises(ctc.InputError, match=r"have values on \d+% of the selection"):
        typed(box, selection={"region": FIELD.extent})


@pytest.mark.parametrize("by", ["distance", "correlation"])
def test_points_that_the_patterns_lack_count_for_no_type(by):
    holed = MAPS.where((MAPS.lat != 55) | (abs(MAPS.lon) > 10))
    assert (
        types(holed, by=by)
        == plain(ANOMALIES.where(holed[0].notnull().drop_vars("name")), holed, by).tolist()
    )


def test_patterns_are_normalised_as_the_days_are():
    spread = ANOMALIES.std("time")
    assert types(preprocessing={"normalise": "point"}) == plain(ANOMALIES / spread, MAPS / spread).tolist()
    correlated = plain(ANOMALIES, MAPS, "correlation").tolist()
    assert types(MAPS.drop_attrs(deep=False), preprocessing={"normalise": "map"}) == correlated
    assert types(by="correlation", preprocessing={"normalise": "seasonal"}) == correlated


@pytest.mark.parametrize("days", [1, 10])
def test_a_few_days_are_typed_as_they_are_in_a_long_record(days):
    expected, raw = plain(ANOMALIES, MAPS)[:days].tolist(), {"anomaly": "none"}
    assert types(selection={"period": {"end": f"2001-01-{days:02}"}}) == expected
    assert types(WHOLE, DAYS[:days], preprocessing=raw) == expected
    assert types(MAPS, ctc.read(ANOMALIES[:days], quantity="other"), preprocessing=raw) == expected
    with pytest.raises(ctc.InputError, match="its weather would be taken for the climate"):
        typed(MAPS, DAYS[:days])


@pytest.mark.parametrize(
    ("maps", "options", "cause"),
    [
        (WHOLE, {}, "whole fields and no anomalies"),
        (WHOLE.drop_attrs(deep=False), {"by": "correlation"}, "whole fields and no anomalies"),
        (MAPS, {"preprocessing": {"anomaly": "none"}}, "the days are whole fields"),
        (MAPS.drop_attrs(deep=False), {}, "no units"),
        (MAPS.assign_attrs(units="Pa"), {}, "units may be wrong"),
        ((MAPS * 100).assign_attrs(units="hPa"), {}, "units may be wrong"),
        (MAPS.assign_attrs(units="Pa"), {"selection": {"dates": ["2001-01-01"]}}, "units may be wrong"),
        (MAPS.assign_attrs(units="m"), {}, "is in `m`"),
        (MAPS[[0, 1, 0]].drop_vars("name"), {}, "Patterns 1 and 3 are the same"),
        (MAPS.where(MAPS["name"] != "Ridge", 1), {"by": "correlation"}, "Pattern 3 has the same value"),
        (MAPS, {"preprocessing": {"sequence": 2}}, "one map a day"),
        (None, {}, "`patterns` and the method `patterns` go together"),
    ],
)
def test_patterns_that_would_mislead_are_refused(maps, options, cause):
    with pytest.raises(ctc.InputError, match=cause):
        typed(maps, **options)


def test_true_units_mend_a_wrong_label():
    assert types((MAPS * 100).assign_attrs(units="hPa"), units="Pa") == plain(ANOMALIES, MAPS).tolist()


def test_heights_of_another_level_are_refused_though_they_do_not_name_it():
    heights = (8 * (DAYS - 1000) + 9100).drop_attrs(deep=False).assign_attrs(units="m").rename("hgt")
    with pytest.raises(ctc.InputError, match="at 500 hPa, and days that lie at 92"):
        typed(
            (8 * MAPS).drop_attrs(deep=False).assign_attrs(units="m").rename("z500"),
            ctc.read(heights, units="m"),
        )


def test_whole_temperatures_near_zero_are_told_from_anomalies():
    def as_celsius(maps, zero):
        return (maps - zero).drop_attrs(deep=False).assign_attrs(units="degC").rename("t2m")

    with pytest.raises(ctc.InputError, match="whole fields"):
        typed(as_celsius(WHOLE, 1005), as_celsius(DAYS, 1005))
    kelvins = as_celsius(WHOLE, 1005 - 273.15).assign_attrs(units="K")
    found = types(kelvins, as_celsius(DAYS, 1005), preprocessing={"anomaly": "none"})
    assert found == plain(ANOMALIES, MAPS).tolist()
