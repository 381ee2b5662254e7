import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ctc_engine as ctc
from ctc_engine import progress
from ctc_engine.datasets import read_dataset
from ctc_engine.readers import Source
from ctc_engine.readers.formats import zarr_store
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.specs.address import Address
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import GLOBE, assert_holds, noted, record
from tests.web import Answer, dropping, save_store

BOX = {"south": 40, "north": 55, "west": -10, "east": 10}
DAYS = {"start": "2001-01-05", "end": "2001-01-12"}
CHUNK = r"msl/(c/)?\d"


def globe(days=24):
    data = record(range(0, 24 * days, 24), lat=np.arange(-90, 90, 2.5), lon=GLOBE).astype("f4")
    data.msl.encoding["chunks"] = 4, 24, 36
    return data


def small(web, version=2, **options):
    data = record()
    data.msl.encoding["chunks"] = 2, 4, 5
    save_store(data, web.folder / "a.zarr", version, **options)
    return data, f"{web.url}/a.zarr"


def refusal(*arguments, **options):
    with pytest.raises(ctc.InputError) as caught:
        ctc.read(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("scheme", ["http", "s3", "gs"])
def test_a_box_fetches_only_its_chunks_and_survives_dropped_connections(
    web, request, monkeypatch, scheme, version
):
    save_store(globe(), path := web.folder / "era5/a.zarr", version)
    server, root = web, f"{web.url}/era5"
    if scheme == "s3":
        root = (server := request.getfixturevalue("s3")).publish(path.parent)
    elif scheme == "gs":
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", web.url)
        root = "gs://era5"
    expected = ctc.read(path, region=BOX, period=DAYS)
    needed = [f"{time}.2.{column}" for time in (1, 2) for column in (0, 3)]

    def chunks():
        field = ctc.read(f"{root}/a.zarr", region=BOX, period=DAYS)
        np.testing.assert_array_equal(field.values, expected.values)
        assert field.report() == expected.report()
        return sorted(".".join(key.replace("/", ".").split(".")[-3:]) for key in server.asked(CHUNK))

    assert chunks() == needed
    assert not any("authorization" in one.headers for one in server.requests)
    server.requests.clear()
    server.meddle = dropping(r"a\.zarr/")
    assert chunks() == sorted(needed * 4)


def test_of_a_shard_only_the_chunks_in_the_box_are_fetched(web):
    data = globe()
    data.msl.encoding["shards"] = 12, 72, 144
    save_store(data, path := web.folder / "a.zarr", 3)
    sent = []
    web.meddle = lambda request, answer: sent.append(len(answer.body) * ("msl/c" in request.path))
    expected = ctc.read(path, region=BOX, period=DAYS).values
    np.testing.assert_array_equal(ctc.read(f"{web.url}/a.zarr", region=BOX, period=DAYS).values, expected)
    assert sum(sent) < (path / "msl/c/0/0/0").stat().st_size * 5 / 36
    web.meddle = dropping(CHUNK)
    np.testing.assert_array_equal(ctc.read(f"{web.url}/a.zarr", region=BOX, period=DAYS).values, expected)

    web.meddle = lambda request, _: web.answer(request._replace(headers={}))
    assert "parts of a file" in refusal(f"{web.url}/a.zarr", region=BOX).detail
    web.meddle = lambda request, _: "=-" not in request.headers.get("range", "=-") and Answer(404)
    assert "vanished" in refusal(f"{web.url}/a.zarr", region=BOX).detail


def test_chunks_come_several_at_once_and_with_progress(web):
    save_store(globe(8), web.folder / "a.zarr")
    web.latency, seen = 0.05, []
    with progress.listen(lambda done, stage: seen.append((done, stage))):
        ctc.read(f"{web.url}/a.zarr")
    assert web.most_at_once >= 5
    assert "reading values" in dict(map(reversed, seen))
    assert seen[-1][0] == 1


def test_several_threads_may_read_one_array(web):
    save_store(data := globe(), web.folder / "a.zarr")
    with (
        fetched([Source.at(Address.parse(f"{web.url}/a.zarr"))], Limits()) as (source,),
        zarr_store._group(zarr_store._remote(source.store)) as group,
        ThreadPoolExecutor(6) as pool,
    ):
        read = group.arrays["msl"].read
        blocks = list(
            pool.map(lambda t: read((slice(t, t + 4), np.array([1, 70]), slice(None))), range(0, 24, 4))
        )
    np.testing.assert_array_equal(np.concatenate(blocks), data.msl[:, [1, 70]])


def test_an_absent_chunk_is_missing_days(web):
    data, url = small(web)
    (web.folder / "a.zarr/msl/1.0.0").unlink()
    field = ctc.read(url)
    assert_holds(field, data.msl[[0, 1, 4, 5]] / 100)
    assert noted(field, "2001-01-03 to 2001-01-04")


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        (Answer(401), "access_denied", "401"),
        (Answer(403), "access_denied", "403"),
        (Answer(410), "download_failed", "410"),
        (Answer(204), "download_failed", "204"),
        (Answer(429), "download_failed", "8 attempts"),
        (Answer(500), "download_failed", "500"),
        (Answer(200, b"x" * 99, cut=50), "download_failed", "broke off"),
        (Answer(200, cut=-1), "download_failed", "broke off"),
        (Answer(206, b"x", {"Content-Range": "bytes 0-0/99"}), "download_failed", "broke off"),
        (Answer(200), "download_failed", "web page or nothing"),
        (Answer(200, b"\n<!DOCTYPE html>Log in"), "download_failed", "web page"),
        (Answer(200, b'{"error": "quota"}'), "unreadable_file", "damaged"),
        (Answer(302, headers={"Location": "/login"}), "download_failed", "does not exist"),
        (Answer(302, headers={"Location": "1.0.0"}), "download_failed", "without end"),
    ],
)
def test_a_failed_request_is_never_an_absent_chunk(web, answer, code, words):
    _, url = small(web)
    web.meddle = lambda request, _: request.path.endswith("msl/1.0.0") and answer
    error = refusal(url)
    assert (error.code, error.detail.startswith(f"{url}: "), words in error.detail) == (code, True, True), (
        error
    )


def test_a_404_counts_only_if_it_lasts_and_the_store_is_still_there(web):
    data, url = small(web)
    web.meddle = lambda request, _: web.asked("msl/1.0.0") == [request.path] and Answer(404)
    assert_holds(ctc.read(url), data.msl / 100)
    web.requests.clear()
    web.meddle = lambda *_: web.asked(CHUNK) and Answer(404)
    assert "vanished" in refusal(url).detail


@pytest.mark.parametrize("version", [2, 3])
def test_without_consolidated_metadata_only_a_bucket_is_read(web, s3, version):
    data, url = small(web, version, consolidated=False)
    assert refusal(url).code == "no_consolidated_metadata"
    shutil.move(web.folder / "a.zarr", web.folder / "a b+c")
    assert_holds(ctc.read(f"{s3.publish(web.folder)}/a b+c"), data.msl / 100)


@pytest.mark.parametrize("lacking", [None, Answer(403), Answer(200, b"<html>Home</html>")])
@pytest.mark.parametrize("name", ["plain", "plain/", "a.nc"])
def test_a_store_is_known_by_its_content(web, name, lacking):
    data, _ = small(web)
    shutil.move(web.folder / "a.zarr", web.folder / name)
    web.meddle = lambda _, answer: answer.body.startswith(b"<") and lacking
    assert_holds(ctc.read(f"{web.url}/{name}"), data.msl / 100)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda nodes: nodes["msl/.zarray"].update(filters=[{"id": "pickle"}]), "unsupported_codec"),
        (lambda nodes: nodes.update({"../.zarray": nodes["msl/.zarray"]}), "external_reference"),
        (lambda nodes: nodes["msl/.zarray"].update(chunks=[10**9, 4, 5]), "limit_exceeded"),
        (lambda nodes: nodes["time/.zarray"].update(shape=[10**12]), "limit_exceeded"),
        (lambda nodes: nodes.update({"msl/.zarray": 3}), "unreadable_file"),
    ],
)
def test_the_checks_of_a_local_store_hold(web, change, code):
    _, url = small(web)
    document = json.loads((path := web.folder / "a.zarr/.zmetadata").read_text())
    change(document["metadata"])
    path.write_text(json.dumps(document))
    assert refusal(url).code == code
    assert not web.asked(CHUNK)


def test_the_codecs_of_zarr_3_are_checked_where_they_are_consolidated(web):
    _, url = small(web, 3)
    path = web.folder / "a.zarr/zarr.json"
    path.write_text(path.read_text().replace('"zstd"', '"numcodecs.pickle"'))
    assert refusal(url).code == "unsupported_codec"
    path.write_text(path.read_text()[:200])
    assert refusal(url).code == "unreadable_file"


def test_a_chunk_larger_than_it_claims_is_stopped(web):
    _, url = small(web)
    (web.folder / "a.zarr/msl/0.0.0").write_bytes(bytes(10**5))
    with pytest.raises(ctc.InputError, match="max_chunk_bytes"):
        read_dataset([Source.at(Address.parse(url))], limits=Limits(max_chunk_bytes=1000))
