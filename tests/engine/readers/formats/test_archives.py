import gzip
import io
import stat
import tempfile
import zipfile

import pytest
import zarr

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.archives import unpacked
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import assert_holds, record

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


def patched(archive, at, value):
    """With bytes of its first member's entry in the directory replaced."""
    at += archive.index(b"PK\x01\x02")
    return archive[:at] + value + archive[at + len(value) :]


def link():
    info = zipfile.ZipInfo("a.nc")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Where temporary files go. No test may leave one."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


def contents(sources, **limits):
    with unpacked(sources, Limits(**limits)) as found:
        return {source.name: source.path.read_bytes() for source in found}


def test_a_download_named_nc_is_read_without_its_papers(files, save):
    data = record()
    halves = [files.save(data.isel(time=part)).path.read_bytes() for part in (slice(3), slice(3, 6))]
    litter = ["__MACOSX/._a.nc", "x/.DS_Store", "README.txt", "LICENCE", "provenance.json", "provenance.png"]
    download = zipped(("x/", ""), ("x/a.nc", halves[0]), ("b.nc", halves[1]), *((n, "-") for n in litter))
    assert_holds(files.read(save(download)), data.msl / 100)


def test_members_are_named_after_their_archives_and_other_files_pass_through(save, scratch):
    inner = zipped(("b.nc", "b"), ("c.nc.gz", gzip.compress(b"c")))
    sources = [
        save(zipped(("x\\stations.txt", "a"), ("in.zip", inner))),
        save(b"d"),
        save(gzip.compress(b"e")),
    ]
    assert contents(sources) == {
        "file1.nc/x/stations.txt": b"a",
        "file1.nc/in.zip/b.nc": b"b",
        "file1.nc/in.zip/c.nc.gz": b"c",
        "file2.nc": b"d",
        "file3.nc": b"e",
    }
    assert all(source.path.exists() for source in sources)
    with unpacked(sources[:1], Limits()) as found:
        assert all(source.path.is_relative_to(scratch) for source in found)


def test_a_bad_member_is_named_and_nothing_is_left(files, save):
    files.refuse("unreadable_file", "file1.nc/a.nc", save(zipped(("a.nc", "<html>"))))


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
@pytest.mark.parametrize("version", [2, 3])
def test_a_zipped_zarr_store_is_read_as_zarr_or_a_person_zips_it(files, save, version):
    data, direct, folder = record(), files.new(), files.folder / "store"
    with zarr.storage.ZipStore(direct.path, mode="w") as store:
        data.to_zarr(store, zarr_format=version)
    data.to_zarr(folder, zarr_format=version)
    held = [path for path in folder.rglob("*") if path.is_file()]
    by_hand = zipped(*((f"era5.zarr/{path.relative_to(folder)}", path.read_bytes()) for path in held))
    for source in (direct, save(by_hand)):
        assert_holds(files.read(source), data.msl / 100)


PLAIN = zipped(("a.nc", "0123456789" * 100))
REFUSALS = {
    "traversal": (zipped(("x/../../a.nc", "a")), "points outside"),
    "backslashes": (zipped(("..\\a.nc", "a")), "points outside"),
    "absolute": (zipped(("/a.nc", "a")), "points outside"),
    "drive": (zipped(("C:/a.nc", "a")), "points outside"),
    "link": (zipped((link(), "b.nc")), "is a link"),
    "duplicate": (zipped(("a.nc", "a"), ("./a.nc", "b")), "two members"),
    "file and folder": (zipped(("zarr.json", "{}"), ("a", "a"), ("a/b", "b")), "both a file and a folder"),
    "long name": (zipped(("zarr.json", "{}"), ("a" * 300, "a")), "too long"),
    "encrypted": (patched(PLAIN, 8, b"\x01"), "encrypted"),
    "bzip2": (zipped(("a.nc", "a"), method=zipfile.ZIP_BZIP2), "other than deflate"),
    "nested": (zipped(("b.zip", zipped(("c.zip", PLAIN)))), "b.zip/c.zip: It is an archive within"),
    "workbook": (zipped(("[Content_Types].xml", ""), ("xl/workbook.xml", "")), "as CSV"),
    "empty": (zipped(), "no data file"),
    "nothing": (zipped(), "no data file"),
    "truncated": (PLAIN[:-30], "truncated"),
    "understated size": (patched(PLAIN, 24, b"\x05\0\0\0"), "damaged"),
    "truncated gzip": (gzip.compress(b"abc" * 100)[:-9], "truncated"),
}


@pytest.mark.parametrize(("archive", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_a_bad_archive_is_refused_with_its_cause(save, archive, cause):
    with pytest.raises(InputError, match=f"^file2.nc.*{cause}"):
        contents([save(PLAIN), save(archive)])


@pytest.mark.parametrize("second", [PLAIN, gzip.compress(bytes(1000))], ids=["zip", "gzip"])
def test_unpacked_bytes_are_counted_over_all_sources(save, second):
    sources = [save(PLAIN), save(second)]
    assert len(contents(sources, max_unzipped_bytes=2000)) == 2
    with pytest.raises(InputError, match="max_unzipped_bytes"):
        contents(sources, max_unzipped_bytes=1999)


def test_members_are_counted_over_all_sources(save):
    sources = [save(PLAIN), save(zipped(("in.zip", PLAIN)))]
    assert len(contents(sources, max_zip_members=3)) == 2
    with pytest.raises(InputError, match="max_zip_members"):
        contents(sources, max_zip_members=2)
