import numpy as np
import pytest
import xarray as xr

from ctc_engine.readers import Source
from tests.engine.readers.files import assert_holds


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
    assert (field.grid.lat.tolist(), field.grid.lon.tolist()) == (
        list(data.lat.values),
        list(data.lon.values),
    )
    assert field.report().missing_days == missing


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("era5_msl_hPa_labelled_Pa", "not_daily", "monthly"),
        ("cmip5_gfdl_psl_monthly_noleap", "not_daily", "monthly"),
        ("cordex_eur11_psl_day_rotated_2006-2010", "unsupported_grid", "rotated"),
    ],
)
def test_real_files_are_refused_with_their_true_cause(shared, files, name, code, cause):
    files.refuse(code, cause, Source(shared / "data/formats" / f"{name}.nc", "given.nc"))
