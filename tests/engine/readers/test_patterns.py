import numpy as np
import pandas as pd
import pytest
import xarray as xr

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.interface.objects import source_of
from ctc_engine.readers import Source
from ctc_engine.readers.patterns import read_patterns
from ctc_engine.specs.dataset import Limits, Quantity

Z500 = Quantity(name="geopotential_height", units="m", level=500)
GRID = Grid(np.array([41.0, 47.5, 58]), np.array([-12.0, -1, 0.5, 13]))
NAMES = ["NAO+", "Blocking", "Dorsale été"]


def planes(lat, lon):
    """Bilinear interpolation gives them back exactly."""
    lat, lon = np.meshgrid(lat, lon, indexing="ij")
    return np.array([3 * (lat - 50), 2 * lon, lon - lat + 50])


def maps():
    lat, lon = np.arange(30.0, 71, 5), np.arange(-30.0, 31, 5)
    coords = {"name": ("regime", NAMES), "lat": lat, "lon": lon}
    return xr.DataArray(planes(lat, lon), coords, ("regime", "lat", "lon"), "pattern", {"units": "m"})


@pytest.fixture(params=["memory", "NETCDF4", "NETCDF3_CLASSIC"])
def read(request, tmp_path):
    def read(given, quantity=Z500, **options):
        if request.param == "memory":
            return read_patterns(source_of(given, 1), GRID, quantity, **options)
        given.to_netcdf(path := tmp_path / "patterns.nc", format=request.param)
        return read_patterns(Source(path, path.name), GRID, quantity, **options)

    return read


def at_levels(one):
    level = xr.DataArray([850.0, 500.0], dims="level", attrs={"units": "hPa"})
    return xr.concat([one * 0, one], level).assign_attrs(units="m")


LAYOUTS = {
    "plain": lambda one: one,
    "turned": lambda one: one.assign_coords(lon=one.lon % 360).sortby("lon")[:, ::-1].transpose("lon", ...),
    "geopotential": lambda one: (one * 9.80665).assign_attrs(units="m**2 s**-2"),
    "decametres": lambda one: (one / 10).assign_attrs(units="gpdam"),
    "along_time": lambda one: one.assign_coords(regime=pd.date_range("2000", periods=3)).rename(
        regime="time"
    ),
    "along_lev": lambda one: one.assign_coords(regime=[1.0, 2, 3]).rename(regime="lev"),
    "along_names": lambda one: one.swap_dims(regime="name"),
    "one_time": lambda one: one.expand_dims(time=pd.to_datetime(["2000"])),
    "levels": at_levels,
    "among_others": lambda one: xr.Dataset(
        {
            "z_anom": one,
            "z": (one + 5500).assign_attrs(units="m"),
            "slp_anom": one.assign_attrs(units="Pa"),
            "p": one.assign_attrs(units="1"),
            "mask": one[0].drop_vars("name"),
        }
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_named_maps(layout, read):
    found = read(LAYOUTS[layout](maps()))
    np.testing.assert_allclose(found.values, planes(GRID.lat, GRID.lon).reshape(3, -1), atol=1e-4)
    assert (found.names, found.is_converted) == (NAMES, True)


def test_packed_maps_are_unpacked(tmp_path):
    packing = {"dtype": "i2", "scale_factor": 0.01, "add_offset": 7, "_FillValue": -32768}
    maps().to_netcdf(path := tmp_path / "packed.nc", encoding={"pattern": packing})
    found = read_patterns(Source(path, path.name), GRID, Z500)
    np.testing.assert_allclose(found.values, planes(GRID.lat, GRID.lon).reshape(3, -1), atol=0.01)
    with pytest.raises(InputError, match="max_field_bytes"):
        read_patterns(Source(path, path.name), GRID, Z500, limits=Limits(max_field_bytes=100))


@pytest.mark.parametrize(
    ("axis", "names"),
    [
        (("regime", [1, 2, 3]), ["Type 1", "Type 2", "Type 3"]),
        (("regime", [0, 1, 2]), ["0", "1", "2"]),
        (("regime", [2, 0, 1], {"flag_values": [0, 1, 2], "flag_meanings": "a b c_d"}), ["c d", "a", "b"]),
    ],
)
def test_numbers_name_the_maps_unless_they_only_count_them(axis, names, read):
    assert read(maps().drop_vars("name").assign_coords(regime=axis)).names == names


def test_an_anomaly_in_kelvins_keeps_its_size_and_one_without_units_says_so(read):
    found = read(maps().assign_attrs(units="K"), Quantity(name="temperature", units="degC"))
    assert (found.values.max(), found.zero) == pytest.approx((26, -273.15))
    assert not read(maps().drop_attrs()).is_converted
    assert read(maps().drop_attrs(), stored_units="dam").values.max() == pytest.approx(260)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda one: one.assign_attrs(units="hPa"), "is in `hPa`"),
        (lambda one: one.drop_attrs().rename("slp_anomaly"), "is sea_level_pressure"),
        (lambda one: one.rename("z700"), "is at 700 hPa"),
        (lambda one: one.assign_attrs(long_name="Anomaly of height at 300 hPa"), "is at 300 hPa"),
        (lambda one: one[0], "no more than one"),
        (lambda one: at_levels(one)[:, 0], "no more than one"),
        (lambda one: one.expand_dims(season=2), "2 `season` by 3 `regime`"),
        (lambda one: xr.Dataset({"a": one, "b": one}), "`method.variable` to one of: `a`, `b`"),
        (lambda one: one.assign_coords(name=("regime", ["a", "b", "A"])), "'a' is repeated"),
        (lambda one: one.assign_coords(lon=one.lon + 100), "none of 41°N to 58°N"),
    ],
)
def test_a_doubt_is_refused(change, cause, read):
    with pytest.raises(InputError, match=cause):
        read(change(maps()))
