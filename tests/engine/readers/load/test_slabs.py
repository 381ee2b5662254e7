"""However a file is chunked and its loading cut, each chunk is decoded once and the days are the same."""

from collections import Counter

import numpy as np
import pytest
import xarray as xr

from ctc_engine.readers import read_runs
from ctc_engine.readers.formats.cf import siblings
from ctc_engine.readers.formats.netcdf import chunks, file
from ctc_engine.readers.load import slabs
from tests.engine.readers.files import GLOBE, assert_holds, packed, record

HOURS, LAT = np.arange(0, 24 * 6, 3), np.arange(60, 30, -2.5)


@pytest.fixture
def inflated(monkeypatch):
    """How often each chunk is."""
    counts, chunked = Counter(), chunks._chunked

    def counted(*variable):
        def decoded(numbers):
            counts.update(numbers)
            return chunked(*variable).decoded(numbers)

        return chunked(*variable)._replace(decoded=decoded)

    monkeypatch.setattr(file, "_LEAST_CHUNK", 1)
    monkeypatch.setattr(chunks, "_chunked", counted)
    return counts


def chunked(data, *lengths):
    data = data.copy()
    data.msl.encoding = data.msl.encoding | {"zlib": True, "chunksizes": lengths}
    return data


@pytest.mark.parametrize("seed", range(24))
def test_any_chunks_and_any_cut_give_the_same_bits(files, inflated, monkeypatch, seed):
    random = np.random.default_rng(seed)
    data = record(HOURS, lat=LAT, lon=GLOBE[::4]).astype("f4").assign_coords(time=record(HOURS).time)
    data.msl[random.integers(len(HOURS)), 2, 1] = np.nan
    data = (packed(data) if seed % 2 else data).isel(time=slice(None, None, -1 if seed % 3 == 0 else 1))
    box = {"region": {"south": 35, "north": 57.5, "west": -60, "east": 40}} if seed % 4 < 2 else {}
    plain = files.read(source := files.save(data), **box)
    expected = (
        xr.load_dataset(source.path).msl.sortby("time").sel(lat=plain.grid.lat, lon=plain.grid.lon % 360)
    )
    assert_holds(plain, expected.astype(float).resample(time="D").mean(skipna=False) / 100, 2e-4)

    lengths = [int(random.choice([1, random.integers(1, size), size])) for size in data.msl.shape]
    monkeypatch.setattr(slabs, "_TILE_VALUES", int(random.choice([1, 200, 5000])))
    monkeypatch.setenv("CTC_THREADS", str(seed % 3 + 1))
    np.testing.assert_array_equal(files.read(chunked(data, *lengths), **box).values, plain.values)
    assert set(inflated.values()) == {1}


def test_chunks_too_long_to_hold_are_decoded_in_several_goes(files, inflated, monkeypatch):
    data = record(HOURS)
    whole = files.read(data)
    monkeypatch.setattr(slabs, "_MOST_SUMS", 2 * whole.grid.size - 1)
    np.testing.assert_array_equal(files.read(chunked(data, len(HOURS), 2, 2)).values, whole.values)
    assert set(inflated.values()) == {3}


def test_a_day_whose_hours_are_in_files_that_are_packed_apart_is_their_mean(files):
    data = record(HOURS)
    field = files.read(*(packed(data.isel(time=slice(hour, None, 8))) for hour in range(8)))
    assert_holds(field, data.msl.coarsen(time=8).mean() / 100)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_negative_scale_turns_no_maximum_into_a_minimum(files, sign):
    data = packed(record(HOURS, "t2m", "K", 280, 10, cell_methods="time: maximum"), "t2m")
    data.t2m.encoding["scale_factor"] *= sign
    assert_holds(files.read(data), data.t2m.coarsen(time=8).max() - 273.15)


@pytest.mark.parametrize(("room", "most"), [(2**20, 1), (1000, 3), (0, 3)])
def test_a_chunk_of_several_members_is_decoded_once_if_there_is_room(
    files, inflated, monkeypatch, room, most
):
    monkeypatch.setattr(siblings, "_MOST_BYTES", room)
    data = record(range(0, 72, 12))
    members = xr.concat([data.msl + 100 * number for number in range(5)], "number").assign_attrs(units="Pa")
    start = (), 0, {"units": "hours since 2001-01-01", "standard_name": "forecast_reference_time"}
    ensemble = members.assign_coords(number=range(5), start=start).to_dataset()
    (run,) = read_runs([files.save(chunked(ensemble, 3, 4, 2, 5))])
    for number, field in run.members.items():
        assert_holds(field, data.msl.coarsen(time=2).mean() / 100 + number)
    assert list(run.members) == list(range(5))
    assert 0 < max(inflated.values()) <= most
