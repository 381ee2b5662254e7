import json

import numpy as np
import pytest

from ctc_engine.readers.load import slabs
from tests.engine.readers.files import assert_holds, noted, packed, record

PICKLED = {"codecs": [{"name": "numcodecs.pickle"}]}


@pytest.mark.parametrize("pack", [packed, lambda data: data])
@pytest.mark.parametrize(("flavour", "chunk"), [("zarr2", "{}.0.{}"), ("zarr3", "c/{}/0/{}")])
def test_missing_chunks_are_missing_days_and_points(files, flavour, chunk, pack, monkeypatch):
    monkeypatch.setattr(slabs, "_TILE_VALUES", 20)
    data = pack(record(lat=np.arange(-2.5, 6, 2.5)).assign_coords(expver=("time", ["0001"] * 5 + ["0005"])))
    data.msl.encoding["chunks"] = 2, 4, 3
    source = files.save(data, flavour)
    for place in (1, 0), (1, 1), (2, 1):
        (source.path / "msl" / chunk.format(*place)).unlink()
    data.msl[4:, :, 3:] = np.nan
    field = files.read(source)
    assert_holds(field, data.msl[[0, 1, 4, 5]] / 100)
    assert noted(field, "2001-01-03 to 2001-01-04")
    assert field.provisional == {20010106}


@pytest.mark.parametrize(("flavour", "chunk"), [("zarr2", "0"), ("zarr3", "c/0")])
def test_lost_times_and_damaged_chunks_are_refused(files, flavour, chunk):
    source = files.save(record().assign_coords(time=record().time.astype(int)), flavour)
    (source.path / "time" / chunk).write_bytes(b"x" * 40)
    files.refuse("unreadable_file", "damaged", source)
    (source.path / "time" / chunk).unlink()
    files.refuse("invalid_time", "missing values", source)


def test_a_link_out_of_the_store_is_refused(files):
    source, other = (files.save(record(), "zarr3") for _ in range(2))
    (source.path / "more").symlink_to(other.path / "msl")
    files.refuse("external_reference", "`more`", source)


@pytest.mark.parametrize(
    ("flavour", "name", "change"),
    [
        ("zarr2", ".zarray", {"filters": [{"id": "pickle"}]}),
        ("zarr2", ".zarray", {"compressor": {"id": "pickle"}}),
        ("zarr3", "zarr.json", {"codecs": [{"name": "sharding_indexed", "configuration": PICKLED}]}),
        ("zarr3", "zarr.json", {"codecs": [{"name": "numcodecs.zlib", "configuration": {"id": "pickle"}}]}),
    ],
)
def test_object_codecs_are_refused(files, flavour, name, change):
    source = files.save(record(), flavour)
    path = source.path / "msl" / name
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    files.refuse("unsupported_codec", "pickle", source)


@pytest.mark.parametrize("content", ["{", "[1]", '{"shape": 3}'])
def test_damaged_metadata_is_refused(files, content):
    source = files.save(record(), "zarr3")
    (source.path / "msl/zarr.json").write_text(content)
    files.refuse("unreadable_file", "metadata", source)
