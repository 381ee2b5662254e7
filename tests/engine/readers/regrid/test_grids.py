import numpy as np
import pytest
import xarray as xr
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial.transform import Rotation

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.readers.regrid.windows import regrid
from ctc_engine.specs.dataset import Limits, Quantity
from tests.engine.readers.files import GLOBE, LAT, LON, aimed, assert_holds, noted, record


def smooth(lat, lon):
    """A synthetic pressure in hPa."""
    return 1000 + 20 * np.sin(np.radians(lat)) + 15 * np.cos(np.radians(lat)) * np.sin(np.radians(lon + 20))


def on_points(lat, lon):
    dims = ("y", "x")[-lat.ndim :]
    return xr.Dataset(
        {"msl": (("time", *dims), smooth(lat, lon)[None], {"units": "hPa"})},
        {"time": record([0]).time, "lat": (dims, lat), "lon": (dims, lon)},
    )


def errors(field):
    return field.values.reshape(field.grid.shape) - smooth(field.grid.lat[:, None], field.grid.lon)


@pytest.mark.parametrize("west", [-4.2, 176.1])
def test_interpolation_is_bilinear_across_either_seam(files, west):
    data, lat, lon = record(lon=GLOBE), np.arange(41, 47.0), west + np.arange(9)
    closed = RegularGridInterpolator(
        (LAT, [*GLOBE, 360]), data.msl.values[..., [*range(144), 0]].transpose(1, 2, 0)
    )
    truth = closed((lat[:, None], lon % 360)).transpose(2, 0, 1) / 100
    for field in files.read(data, options=aimed(lat, lon)), regrid(files.read(data), Grid(lat, lon)):
        assert_holds(field, truth)
        assert noted(field, "Interpolated")


def test_points_that_coincide_are_copied_even_beside_missing_ones(files):
    data = record()
    data.msl[:, 1, 1] = np.nan
    field = files.read(data)
    assert regrid(field, Grid(LAT + 1e-5, LON)) is field
    thinned = regrid(field, Grid(LAT[::2], LON[::2]))
    assert_holds(thinned, field.values.reshape(-1, 4, 5)[:, ::2, ::2], atol=0)
    assert np.isnan(regrid(field, Grid(LAT[:1] + 1, LON[:1] + 1)).values).all()


def test_points_beyond_the_files_are_missing_and_no_overlap_is_refused(files):
    field = files.read(record(), options=aimed(LAT, LON + 5))
    assert_holds(field, record().msl.shift(lon=-2) / 100)
    files.refuse("region_outside_grid", "5°W to 5°E, and none of", record(), options=aimed(LAT, LON + 90))
    with pytest.raises(InputError, match="85°E to 95°E"):
        regrid(field, Grid(LAT, LON + 90))


def test_a_hole_between_two_boxes_is_not_bridged(files):
    field = files.read(record(lon=[0, 1, 2, 30, 31]), options=aimed(LAT[:1], np.array([1.5, 15, 30.5])))
    assert np.isnan(field.values[0]).tolist() == [False, True, False]


def test_a_target_chooses_among_files_variables_levels_and_grids(files):
    def heights(level, mean, **options):
        return record(name="gh", units="m", mean=mean, spread=50, **options).expand_dims(level=[level])

    both = xr.concat([heights(850, 1500), heights(500, 5500)], "level").merge(record())
    wider = heights(500, 5500, hours=[144], lon=GLOBE)
    options = aimed(LAT, LON, Quantity(name="geopotential_height", units="m", level=500))
    field = files.read(record(), both, heights(850, 1500), wider, options=options)
    assert_holds(field, [*both.gh.sel(level=500).values, wider.gh.sel(lon=LON % 360).values[0, 0]])
    assert noted(field, "Passed over file1.nc and 1 other file")
    files.refuse("wrong_quantity", "850 hPa", heights(850, 1500), options=options)
    files.refuse("wrong_quantity", "`msl`", record(), options=options)
    files.refuse("wrong_quantity", "`sp`", record(name="sp"), options=aimed(LAT, LON), variable="sp")


def test_a_fan_shaped_grid_is_interpolated_and_its_bay_left_missing(files):
    # A Lambert grid is such a fan. This one lies across 180.
    radius, angle = np.meshgrid(np.arange(10, 20.1, 0.5), np.radians(np.arange(0, 181, 2)), indexing="ij")
    data = on_points(20 + radius * np.sin(angle), (radius * np.cos(angle)) % 360 - 180)
    field = files.read(data)
    away = np.hypot(field.grid.lat[:, None] - 20, field.grid.lon - 180)
    assert np.diff(field.grid.lat)[0] == 0.5
    assert np.isnan(errors(field)[(away < 9.9) | (away > 20.1)]).all()
    assert np.abs(errors(field)[(away > 10.1) & (away < 19.9) & (field.grid.lat[:, None] > 20)]).max() < 2e-3
    assert_holds(files.read(data.isel(y=slice(None, None, -1)).transpose()), field.values, atol=2e-4)
    files.refuse(
        "region_outside_grid", "outline", data, region={"south": 22, "north": 35, "west": 175, "east": 185}
    )
    files.refuse(
        "limit_exceeded", "resolution", data, resolution=0.01, options={"limits": Limits(max_points=10**5)}
    )


def test_a_rotated_grid_is_placed_by_its_pole(files):
    y, x = np.meshgrid(np.radians(np.arange(-10, 11)), np.radians(np.arange(-12, 13)), indexing="ij")
    points = np.stack([np.cos(y) * np.cos(x), np.cos(y) * np.sin(x), np.sin(y)], -1).reshape(-1, 3)
    # The pole of EURO-CORDEX puts the origin at 50.75N 18E.
    a, b, c = Rotation.from_euler("yz", [-50.75, 18], degrees=True).apply(points).T.reshape(3, *y.shape)
    data = on_points(*np.degrees([np.arcsin(c), np.arctan2(b, a)])).drop_vars(["lat", "lon"])
    data = data.rename(y="rlat", x="rlon").assign_coords(rlat=np.arange(-10, 11), rlon=np.arange(-12, 13))
    files.refuse("unsupported_grid", "rotated", data)
    pole = {"grid_north_pole_latitude": 39.25, "grid_north_pole_longitude": -162}
    data["pole"] = (), 0, {"grid_mapping_name": "rotated_latitude_longitude", **pole}
    data.msl.attrs["grid_mapping"] = "pole"
    field = files.read(data, region={"south": 45, "north": 55, "west": 10, "east": 25}, resolution=2.5)
    assert field.grid.shape == (5, 7)
    assert np.abs(errors(field)).max() < 5e-3


def test_a_reduced_gaussian_grid_is_interpolated_round_the_globe(files):
    parallels = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(64)[0]))
    counts = 20 + 4 * np.minimum(np.arange(64), np.arange(64)[::-1])
    data = on_points(np.repeat(parallels, counts), np.concatenate([np.arange(n) * 360 / n for n in counts]))
    for form in data, data.isel(time=0):
        field = files.read(form)
        assert field.grid.shape == (59, 120)
        assert np.abs(errors(field)).max() < 0.03


def test_grids_that_cannot_be_placed_are_named(files):
    lambert = record(grid_mapping="crs").assign(crs=((), 0, {"grid_mapping_name": "lambert_conformal_conic"}))
    files.refuse("unsupported_grid", "projected", lambert)
    files.refuse("unsupported_grid", "stations", on_points(*np.random.default_rng(0).uniform(0, 50, (2, 30))))
