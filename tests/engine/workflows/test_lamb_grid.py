"""Lamb types at every point, against the method for one centre and against SciPy's interpolation."""

import tracemalloc
from dataclasses import replace

import netCDF4
import numpy as np
import pytest
import xarray as xr
from scipy.interpolate import RegularGridInterpolator

import ctc_engine as ctc
from ctc_engine import synthetic
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.methods.predefined import jenkinson
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.lamb_grid import LambGridSpec, LambGridSummary
from ctc_engine.workflows.allowance import Allowance
from ctc_engine.workflows.lamb_grid import lamb_grid
from tests.engine.fields import part_of

GLOBAL = "era5_msl_global"


def by_the_method(field, **rule):
    """Types and gale indices by day, lat and lon; NaN where it refuses the centre."""
    prepared = prepare(field, ctc.Selection(), ctc.Preprocessing())
    found = np.full((2, len(field.dates), *field.grid.shape), np.nan)
    for row, column in np.ndindex(field.grid.shape):
        try:
            spec = ctc.Jenkinson(centre={"lat": field.grid.lat[row], "lon": field.grid.lon[column]}, **rule)
            found[0, :, row, column] = jenkinson.misfit(spec, {}, prepared).argmin(axis=1) + 1
            found[1, :, row, column] = jenkinson.indices(spec, prepared)["g"]
        except ValueError:
            continue
    return found


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("ncep_europe", {"k": 11, "unclassified_below": 4}),
        ("weurope_msl", {}),  # North first, and its step of 1.5 degrees needs interpolation.
        ("natlantic", {"k": 26}),
        (GLOBAL, {}),  # From 0 to 360, in both hemispheres.
    ],
)
def test_every_point_has_the_type_that_the_method_gives_there(record, words, rule):
    field = record(words)
    found, (types, gale) = ctc.lamb_grid(field, **rule), by_the_method(field, **rule)
    assert np.isfinite(types).any()
    np.testing.assert_array_equal(found["lamb_type"], types)
    np.testing.assert_array_equal(found["gale"], np.where(np.isnan(gale), np.nan, gale > 30))
    shares = (types == found["type"].values[:, None, None, None]).mean(axis=1)
    np.testing.assert_allclose(found["frequency"], np.where(np.isnan(types[0]), np.nan, shares), rtol=1e-6)
    np.testing.assert_allclose(found["gale_frequency"], found["gale"].values.mean(axis=0), rtol=1e-5)


def test_a_grid_wider_than_a_strip_has_them_too(record):
    whole = record("msl_global_1deg").to_xarray()
    field = ctc.read(whole.sel(lat=slice(-62, -38)))
    types = by_the_method(field)[0]
    assert np.isfinite(types).sum() == 5 * 360
    np.testing.assert_array_equal(ctc.lamb_grid(field)["lamb_type"], types)


def test_a_longer_record_needs_no_more_memory(record, tmp_path, monkeypatch):
    monkeypatch.setenv("CTC_THREADS", "1")
    field, peaks = record(GLOBAL), []
    for repeats in 1, 1, 12:
        days = dates.from_ordinals(np.arange(90 * repeats), field.calendar)
        longer = replace(field, values=np.tile(field.values, (repeats, 1)), dates=days)
        tracemalloc.start()
        lamb_grid(longer, LambGridSpec(), tmp_path / "lamb.nc")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < longer.values.size / 4  # A byte for each would be the types alone.


def test_the_globe_has_its_westerlies_and_trades_at_every_longitude(record):
    found = ctc.lamb_grid(record(GLOBAL), k=10)
    assert (
        found["typed_days"] == found.sizes["time"] * ((abs(found.lat) >= 15) & (abs(found.lat) <= 80))
    ).all()
    winds = found["frequency"][:8].mean("lon").sel(lat=[-50, -20, 15, 45]).argmax("type")
    assert found["name"].values[winds].tolist() == ["W", "E", "E", "W"]


def test_cost733class_has_the_same_types_at_its_centre(record, cost733):
    assert np.array_equal(
        ctc.lamb_grid(record("ncep_europe"))["lamb_type"].sel(lat=45, lon=10), cost733["jct27"]
    )


def test_interpolating_is_as_scipy_does_it_on_a_grid_that_goes_round(shared):
    """On every third point of a 0-360 file, the rule's points lie between the grid's."""
    with xr.open_dataset(next(shared.glob(f"data/*/{GLOBAL}*"))) as file:
        coarse = ctc.read(file["msl"][:40, ::3, ::3])
    lat, lon, maps = coarse.grid.lat, coarse.grid.lon, coarse.values.reshape(-1, *coarse.grid.shape)
    closed = np.concatenate([maps, maps[:, :, :1]], axis=2).transpose(1, 2, 0).astype(float)
    whole = ctc.read(
        coarse.to_xarray().reindex(lat=np.arange(-90, 91, 2.5), lon=np.arange(-180, 180, 2.5)).fillna(1e3)
    )
    places = tuple(np.meshgrid(whole.grid.lat, whole.grid.lon, indexing="ij"))
    fine = RegularGridInterpolator((lat, np.append(lon, 180)), closed)(places).transpose(2, 0, 1)
    expected = ctc.lamb_grid(replace(whole, values=fine.reshape(len(fine), -1).astype("f4")))
    found = ctc.lamb_grid(coarse)["lamb_type"].fillna(0)
    # SciPy's values are rounded to float32, which may tip a day on a boundary.
    assert (found == expected["lamb_type"].sel(lat=lat, lon=lon).fillna(0)).mean() > 0.9995


@pytest.mark.parametrize(("west", "east"), [(-10, 20), (170, -170), (0, 360)])
def test_a_region_is_typed_from_the_data_round_it(record, shared, tmp_path, west, east):
    region, path = {"south": -75, "north": -40, "west": west, "east": east}, tmp_path / "lamb.nc"
    options = {"region": region, "period": {"start": "2026-01-20"}, "months": [1]}
    with ctc.lamb_grid(shared / f"data/*/{GLOBAL}*", path, **options) as found:
        whole = ctc.lamb_grid(record(GLOBAL))["lamb_type"].sel(time=slice("2026-01-20", "2026-01-31"))
        np.testing.assert_array_equal(
            found["lamb_type"], whole.sel(lat=found.lat, lon=(found.lon + 180) % 360 - 180)
        )
        assert found["lamb_type"].notnull().all()
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_value_costs_only_the_centres_that_need_it(record):
    field = part_of(record("natlantic"), slice(4))
    values = field.values.reshape(4, *field.grid.shape).copy()
    values[1, 8, 16] = np.nan
    found = ctc.lamb_grid(replace(field, values=values.reshape(4, -1)))
    lost = found["lamb_type"].isnull() & ctc.lamb_grid(field)["lamb_type"].notnull()
    assert lost.sum(["lat", "lon"]).values.tolist() == [0, 16, 0, 0]
    assert np.allclose(found["frequency"].sum("type").where(found["typed_days"] > 0, 1), 1)
    assert "without a type at 16 points" in found.attrs["comment"]


def test_the_file_is_cf_with_small_compressed_integers_in_any_calendar(tmp_path):
    maps = synthetic.pressure(days=40, step=5).convert_calendar("noleap")
    ctc.lamb_grid(maps, tmp_path / "lamb.nc", k=10).close()
    with netCDF4.Dataset(tmp_path / "lamb.nc") as file:
        types = file["lamb_type"]
        assert (types.dtype, types.dimensions, types.filters()["zlib"]) == (
            np.int8,
            ("time", "lat", "lon"),
            True,
        )
        assert dict(zip(types.flag_meanings.split(), types.flag_values, strict=True))["A"] == 10
        assert types[0].mask[0].all()
        assert (
            str(netCDF4.num2date(file["time"][-1], file["time"].units, file["time"].calendar))[:10]
            == "2001-02-09"
        )
        assert file["time"].calendar == "noleap"
        assert sum(LambGridSummary.model_validate_json(file.ctc_summary).frequency.values()) == pytest.approx(
            1
        )


@pytest.mark.parametrize(
    ("words", "options", "said"),
    [
        ("weurope_z500", {}, "sea-level pressure, not on"),
        ("iberia_slp", {}, "No point can be typed"),
        ("natlantic", {"region": {"south": 30, "north": 35, "west": -40, "east": 0}}, "Move `region`"),
        ("natlantic", {"period": {"start": "2050-01-01"}}, "No day lies"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_file(record, tmp_path, words, options, said):
    with pytest.raises(InputError, match=said):
        ctc.lamb_grid(record(words), tmp_path / "lamb.nc", **options)
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_result_is_replaced(tmp_path):
    synthetic.pressure(days=5, step=5).to_netcdf(data := tmp_path / "msl.nc")
    before = data.read_bytes()
    with pytest.raises(InputError, match="no earlier result"):
        ctc.lamb_grid(data, data)
    assert data.read_bytes() == before
    for k in 27, 11:
        with ctc.lamb_grid(data, tmp_path / "lamb.nc", k=k) as found:
            assert found.sizes["type"] == k


def test_a_job_beyond_the_memory_limit_is_refused(record, tmp_path):
    with pytest.raises(InputError, match="Narrow `region`"):
        lamb_grid(record("natlantic"), LambGridSpec(), tmp_path / "lamb.nc", Allowance(memory_bytes=2**20))


def test_each_map_is_titled_with_its_type_and_its_mean(record):
    found = ctc.lamb_grid(record("natlantic"), k=10)
    said = LambGridSummary.model_validate_json(found.attrs["ctc_summary"]).frequency
    panels = ctc.plot_lamb_grid(found.sortby("lat", ascending=False).transpose("lon", ...)).axes[:-1]
    assert {one.get_title("left"): one.get_title("right") for one in panels} == {
        name: f"{share:.1%}" for name, share in said.items()
    }
    assert ctc.plot_lamb_grid(found, type=9).axes[0].get_title("left") == "C"
    with pytest.raises(InputError, match="There is no type `U`"):
        ctc.plot_lamb_grid(found, type="U")
    with pytest.raises(InputError, match="of 3,652 days, and not of the 365 in `time`"):
        ctc.plot_lamb_grid(found.sel(time="2001"))
