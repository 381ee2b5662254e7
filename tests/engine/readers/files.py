"""A small record, and ways to save it as users' files are saved."""

import shutil
import warnings

import eccodes
import netCDF4
import numpy as np
import pytest
import xarray as xr

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.readers import Source, Target, read
from ctc_engine.specs.dataset import DatasetSpec, Quantity

LAT, LON = np.arange(40, 50, 2.5), np.arange(-5, 7, 2.5)
GLOBE = np.arange(0, 360, 2.5)
PRESSURE = Quantity(name="sea_level_pressure", units="hPa")


def record(
    hours=range(0, 144, 24), name="msl", units="Pa", mean=101_000, spread=800, lat=LAT, lon=LON, **attrs
):
    """Random maps at these hours from the start of 2001."""
    hours = np.asarray(hours, float)
    values = mean + spread * np.random.default_rng(0).uniform(-1, 1, (len(hours), len(lat), len(lon)))
    return xr.Dataset(
        {name: (("time", "lat", "lon"), values, {"units": units, **attrs})},
        {
            "time": ("time", hours, {"units": "hours since 2001-01-01"}),
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
    )


def bounded(data, start, end):
    data = data.assign(time_bnds=(("time", "nv"), np.column_stack([start, end]).astype(float)))
    data.time.attrs["bounds"] = "time_bnds"
    return data


def packed(data, name="msl"):
    data = data.copy(deep=True)
    low, high = float(data[name].min()), float(data[name].max())
    data[name].encoding = {
        "dtype": "int16",
        "scale_factor": (high - low) / 65_000,
        "add_offset": (high + low) / 2,
        "_FillValue": -32767,
    }
    return data


def aimed(lat, lon, quantity=PRESSURE):
    return {"target": Target(Grid(lat, lon), quantity)}


def rows(maps):
    return np.asarray(maps).reshape(len(maps), -1)


def assert_holds(field, maps, atol=1e-3):
    np.testing.assert_allclose(field.values, rows(maps), rtol=0, atol=atol)


def noted(field, words):
    return any(words in note for note in field.notes)


class Files:
    """Saves datasets under bare hashes, as the service does, and reads them."""

    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def new(self):
        self.count += 1
        return Source(self.folder / f"9f86d0{self.count}", f"file{self.count}.nc")

    def save(self, data, flavour="NETCDF4", **options):
        if isinstance(data, Source):
            return data
        source = self.new()
        if flavour.startswith("zarr"):
            with warnings.catch_warnings(action="ignore"):  # That text has no settled type in Zarr 3.
                data.to_zarr(source.path, zarr_format=int(flavour[-1]), consolidated=False)
        else:
            data.to_netcdf(source.path, format=flavour, engine="netcdf4", **options)
        return source

    def save_grib(self, data, edition):
        """The pressure of a January `record`, as analyses."""
        source, lat, lon = self.new(), data.lat.values, data.lon.values
        message = eccodes.codes_grib_new_from_samples(f"regular_ll_sfc_grib{edition}")
        keys = {"paramId": 151, "Ni": len(lon), "Nj": len(lat), "bitsPerValue": 16}
        keys["jScansPositively"] = int(lat[1] > lat[0])
        for name, letter, axis in ("latitude", "j", lat), ("longitude", "i", lon):
            keys[f"{name}OfFirstGridPointInDegrees"], keys[f"{name}OfLastGridPointInDegrees"] = axis[[0, -1]]
            keys[f"{letter}DirectionIncrementInDegrees"] = abs(axis[1] - axis[0])
        with source.path.open("wb") as out:
            for hour, values in zip(data.time.values.astype(int).tolist(), data.msl.values, strict=True):
                keys |= {"dataDate": 20010101 + hour // 24, "dataTime": hour % 24 * 100}
                for key, value in keys.items():
                    eccodes.codes_set(message, key, value)
                eccodes.codes_set_values(message, values.ravel())
                eccodes.codes_write(message, out)
        eccodes.codes_release(message)
        return source

    def zipped(self, source):
        path = shutil.make_archive(source.path, "zip", self.folder, source.path.name)
        return Source(self.folder / path, source.name)

    def annotate(self, source, name, **attrs):
        with netCDF4.Dataset(source.path, "a") as dataset:
            dataset[name].setncatts(attrs)
        return source

    def read(self, *datasets, options=None, **spec):
        return read([self.save(data) for data in datasets], DatasetSpec(**spec), **options or {})

    def refuse(self, code, words, *datasets, **spec):
        with pytest.raises(InputError) as caught:
            self.read(*datasets, **spec)
        assert caught.value.code == code, caught.value
        assert words in caught.value.detail
        assert ".nc" in caught.value.detail
        assert "9f86d0" not in caught.value.detail
