import eccodes
import numpy as np
import pytest
import xarray as xr
from scipy.interpolate import griddata

from ctc_engine.readers import Source, read_runs
from tests.engine.readers.files import aimed, assert_holds


@pytest.mark.filterwarnings("ignore:Ambiguous reference date")
@pytest.mark.parametrize(
    ("name", "variable", "scale", "offset", "days", "missing"),
    [
        ("daily/erainterim_weurope_msl_2000-2010", "msl", 0.01, 0, 4018, 0),
        ("daily/erainterim_weurope_z500_2000-2010", "z", 1 / 9.80665, 0, 4018, 0),
        ("daily/ncep_europe_slp_2000-2002", "slp", 0.01, 0, 1096, 0),
        ("daily/ncep_natlantic_slp_2001-2010", "slp", 0.01, 0, 3652, 0),
        ("daily/ncep_iberia_slp_1958-2010", "slp", 0.01, 0, 19_322, 36),
        ("surface/ncep_iberia_t2m_1961-2010", "t2m", 1, -273.15, 18_262, 0),
        ("surface/ncep_iberia_precip_1961-2010", "tp", 1000, 0, 18_262, 0),
        ("formats/era5_msl_global_2p5_6h_djf2025-26", "msl", 0.01, 0, 90, 0),
        ("formats/era5_newcds_msl_2p5_onestep", "msl", 0.01, 0, 1, 0),
        ("formats/ncep_r1_hgt.1960_v2003_packed", "hgt", 1, 0, 10, 1),
        ("formats/ncep_r1_hgt.1960_v2014", "hgt", 1, 0, 10, 1),
    ],
)
def test_real_files_agree_with_xarray(shared, files, name, variable, scale, offset, days, missing):
    path = shared / "data" / f"{name}.nc"
    field = files.read(Source(path, path.name))
    data = xr.load_dataset(path, decode_times=xr.coders.CFDatetimeCoder(use_cftime=True))[variable]
    short = {"valid_time": "time", "latitude": "lat", "longitude": "lon"}
    data = data.rename({old: new for old, new in short.items() if old in data.coords})
    data = data.assign_coords(lon=(data.lon + 180) % 360 - 180).sortby(["lat", "lon"])
    stamps = [time.year * 10_000 + time.month * 100 + time.day for time in data.time.values.ravel()]
    dates, counts = np.unique(stamps, return_counts=True)
    maps = data.values.reshape(len(stamps), -1)[: days * counts[0]].astype(float)
    assert_holds(field, maps.reshape(days, counts[0], -1).mean(axis=1) * scale + offset, atol=2e-3)
    assert field.dates.tolist() == dates[:days].tolist()
    assert field.grid.lat.tolist() == list(data.lat.values)
    assert field.grid.lon.tolist() == list(data.lon.values)
    assert field.report().missing_days == missing


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("formats/era5_msl_hPa_labelled_Pa.nc", "not_daily", "monthly"),
        ("formats/cmip5_gfdl_psl_monthly_noleap.nc", "not_daily", "monthly"),
        ("formats/ecmwf_ens_z500_51members.grib", "ambiguous_member", "51 members"),
        ("formats/era5_eda_z_t_10members_4times.grib", "ambiguous_level", "850"),
        ("formats/msl_time_x_step.grib2", "overlapping_runs", "overlap"),
        ("surface/spain_stations_tmean.txt", "unsupported_format", "table"),
        ("surface/spain_stations_precip.txt", "unsupported_format", "table"),
    ],
)
def test_real_files_are_refused_with_their_true_cause(shared, files, name, code, cause):
    files.refuse(code, cause, Source(shared / "data" / name, "given.nc"))


def test_cordex_is_placed_by_true_latitude_and_longitude(shared, files):
    path = shared / "data/formats/cordex_eur11_psl_day_rotated_2006-2010.nc"
    source, data = Source(path, path.name), xr.load_dataset(path)
    lat, lon, maps = data.lat.values, (data.lon.values + 180) % 360 - 180, data.psl.values / 100
    for at in (2, 2), (1, 1), (4, 0):
        assert_holds(files.read(source, options=aimed(lat[at][None], lon[at][None])), maps[:, *at])
    field = files.read(source)
    assert (len(field.dates), field.dates[0], field.dates[-1]) == (1826, 20060101, 20101231)
    points = np.meshgrid(field.grid.lat, field.grid.lon, indexing="ij")
    flat = griddata((lat.ravel(), lon.ravel()), maps.reshape(1826, -1).T, tuple(points))
    # Its points are 11 degrees apart, so two ways of interpolating differ by up to a hectopascal.
    assert np.nanmean(np.abs(field.values - flat.reshape(-1, 1826).T)) < 1


def decoded(path, **keys):
    """The messages with these keys, by ecCodes alone: rows from the south and columns from the west."""
    maps = []
    with path.open("rb") as stream:
        while message := eccodes.codes_grib_new_from_file(stream):
            if all(eccodes.codes_get(message, key) == value for key, value in keys.items()):
                lat, lon, values = (
                    eccodes.codes_get_array(message, k) for k in ("latitudes", "longitudes", "values")
                )
                maps.append(values[np.lexsort(((lon + 180) % 360, lat))])
            eccodes.codes_release(message)
    return np.array(maps)


@pytest.mark.parametrize("name", ["ecmwf_msl_global.grib1", "msl_global_1deg.grib2"])
def test_a_real_forecast_map_is_a_provisional_day(shared, files, name):
    path = shared / "data/formats" / name
    field = files.read(Source(path, name))
    assert_holds(field, decoded(path) / 100)
    assert field.provisional == set(field.dates)


def test_a_real_ensemble_of_analyses_gives_one_member(shared, files):
    path = shared / "data/formats/era5_eda_z_t_10members_4times.grib"
    field = files.read(Source(path, path.name), level=500, member=3)
    maps = decoded(path, shortName="z", level=500, number=3)
    assert_holds(field, maps.reshape(2, 2, -1).mean(axis=1) / 9.80665, atol=2e-3)
    assert not field.provisional


def test_a_real_ensemble_forecast_gives_every_member(shared):
    path = shared / "data/formats/ecmwf_ens_z500_51members.grib"
    (run,) = read_runs([Source(path, path.name)])
    assert (run.start, list(run.members)) == ("2012-09-20T00:00", list(range(51)))
    assert run.members[50].dates.tolist() == [20120924]
    assert_holds(run.members[50], decoded(path, number=50) / 9.80665, atol=2e-3)
