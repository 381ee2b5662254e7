"""Our own inflating of chunks, against the NetCDF and Zarr libraries'."""

import shutil

import h5py
import netCDF4
import numcodecs
import numpy as np
import pytest
import zarr

from ctc_engine.errors import InputError
from ctc_engine.readers import Source, read
from ctc_engine.readers.formats import chunked, zarr_chunks
from ctc_engine.readers.formats.netcdf import chunks, file
from tests.engine.readers.files import record


def outcomes(source, monkeypatch):
    """With every chunk inflated by us, and with none."""
    for least in 1, np.inf:
        monkeypatch.setattr(file, "_LEAST_CHUNK", least)
        try:
            field = read([source])
            yield field.values.tobytes(), field.dates.tolist(), field.notes
        except InputError as error:
            yield error.code, error.detail


def never(index):
    pytest.fail("It was left to the library.")


@pytest.mark.parametrize("dtype", ["i1", "<i2", ">u2", "<i4", "<f4", ">f4", "<f8"])
@pytest.mark.parametrize("shuffle", [True, False])
def test_any_selection_is_the_librarys(tmp_path, monkeypatch, dtype, shuffle):
    monkeypatch.setattr(chunked, "_MOST_VALUES", 500)
    monkeypatch.setattr(chunks, "_CACHED_VALUES", 50)
    random, shape = np.random.default_rng(0), (9, 3, 11, 8)
    values = np.frombuffer(random.bytes(np.prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)
    with h5py.File(tmp_path / "a.h5", "w") as stored:
        for name in range(6):
            lengths = tuple(random.integers(1, np.add(shape, 1)))
            stored.create_dataset(str(name), data=values, chunks=lengths, compression="gzip", shuffle=shuffle)
    with chunks.Inflater(tmp_path / "a.h5") as inflater:
        for trial in range(60):
            ways = [[n - 1, slice(None), slice(n - 2, 0, -1), random.permutation(n)[:3]] for n in shape]
            index, expected = tuple(way[random.integers(4)] for way in ways), values
            for axis in reversed(range(4)):
                expected = expected[(*[slice(None)] * axis, index[axis], ...)]
            found = inflater.read(str(trial % 6), shape, never, index)
            assert (found.shape, found.astype(dtype).tobytes()) == (expected.shape, expected.tobytes())


def test_every_real_file_gives_the_librarys_values(shared, monkeypatch):
    read_whole = 0
    for path in sorted((shared / "data").rglob("*.nc")):
        ours, theirs = outcomes(Source(path, path.name), monkeypatch)
        assert ours == theirs, path.name
        read_whole += len(ours) == 3
    assert read_whole > 10


@pytest.mark.parametrize("more", [{}, {"fletcher32": True}, {"shuffle": False}])
def test_damaged_chunks_are_refused_alike(files, monkeypatch, more):
    data, random = record(), np.random.default_rng(0)
    source = files.save(data, encoding={"msl": {"zlib": True, "chunksizes": (2, 4, 3), **more}})
    with h5py.File(source.path) as stored:
        places = [stored["msl"].id.get_chunk_info(number) for number in range(6)]
    refused = 0
    for place in places * 4:
        damaged = bytearray(source.path.read_bytes())
        damaged[place.byte_offset + random.integers(place.size)] ^= 1 << random.integers(8)
        (copy := files.new()).path.write_bytes(damaged)
        ours, theirs = outcomes(copy, monkeypatch)
        assert ours == theirs
        refused += ours[0] == "unreadable_file"
    assert refused >= 20


def test_unwritten_chunks_and_chunks_that_skip_a_filter_are_read_alike(files, monkeypatch):
    source = files.save(
        record(), encoding={"msl": {"zlib": True, "chunksizes": (1, 4, 5)}}, unlimited_dims=["time"]
    )
    with h5py.File(source.path, "a") as stored:
        stored["msl"].id.write_direct_chunk((2, 0, 0), stored["msl"][0].tobytes(), filter_mask=3)
    shutil.copy(source.path, (longer := files.new()).path)
    with netCDF4.Dataset(longer.path, "a") as stored:
        stored["time"][6:8] = 144, 168
        stored["msl"][7] = stored["msl"][1]
    for one, days in (source, 6), (longer, 7):
        ours, theirs = outcomes(one, monkeypatch)
        assert ours == theirs
        assert len(ours[1]) == days


@pytest.mark.parametrize(
    ("is_ours", "settings"),
    [
        (True, {}),
        (True, {"compressors": zarr.codecs.BloscCodec(), "dtype": "i2"}),
        (True, {"chunk_key_encoding": {"name": "v2", "separator": "."}}),
        (True, {"zarr_format": 2}),
        (True, {"zarr_format": 2, "compressors": numcodecs.Blosc(), "dtype": ">f4"}),
        (
            True,
            {
                "zarr_format": 2,
                "compressors": numcodecs.Zlib(),
                "chunk_key_encoding": {"name": "v2", "separator": "/"},
            },
        ),
        (False, {"zarr_format": 2, "order": "F"}),
        (False, {"zarr_format": 2, "filters": [numcodecs.Delta("f4")]}),
        (False, {"serializer": zarr.codecs.BytesCodec(endian="big")}),
        (False, {"filters": [zarr.codecs.TransposeCodec(order=(2, 1, 0))]}),
        (False, {"shards": (4, 6, 8)}),
    ],
)
def test_a_zarr_array_is_decoded_as_the_library_does_or_left_to_it(tmp_path, is_ours, settings):
    array = zarr.create_array(tmp_path, shape=(5, 7, 9), chunks=(2, 3, 4), **{"dtype": "f4"} | settings)
    array[:] = np.random.default_rng(0).integers(1, 9999, array.shape)
    index, ours = (slice(1, 5), 6, np.array([0, 1, 8])), zarr_chunks.direct(array)
    assert (ours is not None) == is_ours
    if is_ours:
        np.testing.assert_array_equal(ours.read(index), array.oindex[index])
