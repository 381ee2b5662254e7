import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

from ctc_engine.readers import Source
from tests.engine.readers.files import assert_holds, packed, record


@pytest.mark.parametrize("unlimited", [[], ["time"]])
@pytest.mark.parametrize("flavour", ["NETCDF3_CLASSIC", "NETCDF3_64BIT", "NETCDF3_64BIT_DATA", "NETCDF4"])
def test_a_download_cut_short_is_refused(files, flavour, unlimited):
    source = files.save(packed(record()), flavour, unlimited_dims=unlimited)
    assert_holds(files.read(source), record().msl / 100)
    whole = source.path.read_bytes()
    for size in (len(whole) - 4, 100):
        source.path.write_bytes(whole[:size])
        files.refuse("truncated_file", "truncated", source)


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"BUFR\0\0", "unsupported_format", "BUFR"),
        (b"PK\x03\x04", "unreadable_file", "archive"),
        (b"date,t\n1,2\n", "unsupported_format", "table"),
        (b"<html>", "unreadable_file", "web page"),
        (b"", "unreadable_file", "empty"),
        (b"\x89HDF\r\n\x1a\n" + b"x" * 999, "unreadable_file", "damaged"),
    ],
)
def test_other_content_is_named(files, save, content, code, cause):
    files.refuse(code, cause, save(content))


def test_a_url_is_not_opened(files):
    url = f" file://{files.save(record()).path}#mode=bytes"
    files.refuse("unreadable_file", "no such file", Source(Path(url), "a.nc"))


@pytest.mark.parametrize("means", ["external link", "external storage", "virtual dataset"])
def test_a_file_that_reaches_outside_itself_is_refused(files, means):
    source, other = files.save(record()), str(files.save(record()).path)
    with h5py.File(source.path, "a") as file:
        group = file.create_group("deep")
        if means == "external link":
            group["x"] = h5py.ExternalLink(other, "msl")
        elif means == "external storage":
            group.create_dataset("x", (8,), "u1", external=[(other, 0, 8)])
        else:
            layout = h5py.VirtualLayout((4,), "f8")
            layout[:] = h5py.VirtualSource(other, "lat", (4,))
            group.create_virtual_dataset("x", layout)
    files.refuse("external_reference", means, source)


def test_new_era5_is_read_with_its_preliminary_days_and_as_a_single_step(files):
    data = record().rename(time="valid_time")
    data = data.assign_coords(number=0, expver=("valid_time", ["0001"] * 4 + ["0005"] * 2))
    field = files.read(data)
    assert_holds(field, data.msl / 100)
    assert field.provisional == {20010105, 20010106}
    single = files.read(data.isel(valid_time=5))
    assert_holds(single, data.msl[5:] / 100)
    assert single.provisional == {20010106}


def test_an_expver_dimension_collapses_with_final_data_preferred(files):
    data = record()
    final, early = data.where(data.time < 96), (data + 50).where(data.time >= 72)
    both = xr.concat([early, final], xr.DataArray([5, 1], dims="expver", name="expver"))
    both.msl.attrs["units"] = "Pa"
    field = files.read(packed(both.transpose("time", ...)))
    assert_holds(field, np.concatenate([data.msl[:4], data.msl[4:] + 50]) / 100)
    assert field.provisional == {20010105, 20010106}


@pytest.mark.parametrize("valid", [np.float32([150, 350]), np.int16([150, 350]), np.int16([-32600, 32600])])
def test_valid_range_may_be_packed_or_unpacked(files, valid):
    data = record(name="air", units="degK", mean=280, spread=20)
    source = files.annotate(files.save(packed(data, "air")), "air", valid_range=valid)
    assert_holds(files.read(source), data.air - 273.15)


@pytest.mark.parametrize("attrs", [{"valid_range": [87e3, 115e3]}, {"missing_value": -999.0}])
def test_declared_missing_codes_become_nan(files, attrs):
    data = record()
    data.msl[0, 0, 0] = -999
    source = files.annotate(files.save(data), "msl", **attrs)
    assert_holds(files.read(source), data.msl.where(data.msl > 0) / 100)


def test_several_maps_for_one_time_are_named(files):
    files.refuse("ambiguous_member", "3 members", record().expand_dims(number=3))
    files.refuse("invalid_time", "leads", record().expand_dims(step=[0, 24]))
    files.refuse("extra_dimension", "depth", record().expand_dims(depth=2))


def test_variables_inside_groups_are_named(files):
    files.refuse("unsupported_groups", "surface", files.save(record(), group="surface"))


def test_text_where_a_number_belongs_is_named(files):
    source = files.annotate(files.save(record()), "msl", missing_value="none")
    files.refuse("unreadable_file", "`missing_value` is `none`", source)
    files.refuse("invalid_coordinates", "`lat`", record(lat=["40N", "45N"]))


@pytest.mark.parametrize(
    "step", ["ctc_engine.readers.formats.cf.places.read", "ctc_engine.readers.formats.cf.values.Box.load"]
)
def test_a_fault_of_ours_is_not_laid_on_the_file(files, monkeypatch, step):
    monkeypatch.setattr(step, lambda *_: {}["ours"])
    with pytest.raises(KeyError, match="ours"):
        files.read(record())


def test_reading_imports_no_library_that_the_file_does_not_need(files):
    script = """
import pathlib, sys
from ctc_engine.readers import Source, read
read([Source(pathlib.Path(sys.argv[1]), "a.nc")])
print(*{"eccodes", "h5py", "numba", "pandas", "scipy", "xarray", "zarr"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, files.save(record(), "NETCDF3_CLASSIC").path]
    assert subprocess.check_output(command, text=True, timeout=90).split() == []
