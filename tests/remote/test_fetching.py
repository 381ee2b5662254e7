import gzip
import logging
import signal
import ssl
import subprocess
import threading
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_engine import progress, synthetic
from ctc_engine.datasets import read_dataset
from ctc_engine.readers import Source
from ctc_engine.remote import copies
from ctc_engine.specs.address import Address, admitted
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import Files, assert_holds, record
from tests.remote.test_stores import globe, refusal, small
from tests.servers import PATIENCE, eventually, free_port
from tests.service import BIN, Service
from tests.web import Answer, Web, dropping, save_store

CONTENT = np.random.default_rng(0).bytes(100_000)


def signed(url):
    return f"{url.replace('://', '://me:s3cret@')}?signature=s3cret"


def content(url):
    with copies.local(url) as path:
        return path.read_bytes()


def moved(to):
    return Answer(302, headers={"Location": to})


def test_every_format_is_read_from_an_address(web):
    files, data = Files(web.folder), record()
    netcdf = files.save(data)
    (zipped := files.new()).path.write_bytes(gzip.compress(netcdf.path.read_bytes()))
    web.meddle = dropping("9f86d0")
    for source in netcdf, zipped, files.save_grib(data, 2), files.zipped(files.save(data, "zarr3")):
        assert_holds(ctc.read(f"{web.url}/{source.path.name}"), data.msl / 100, atol=0.01)
    assert_holds(ctc.read([netcdf.path, f"{web.url}/{netcdf.path.name}"]), data.msl / 100)
    (web.folder / "rain é.csv").write_text("date,Oslo\n2001-01-01,1\n2001-01-02,4\n2001-01-03,0\n")
    stations = ctc.read(f"{web.url}/rain é.csv", quantity="precipitation", units="mm")
    assert stations.values.ravel().tolist() == [1, 4, 0]


def test_a_download_goes_on_from_where_it_was_dropped_however_often(web):
    (web.folder / "a").write_bytes(CONTENT)
    web.meddle, seen = lambda _, answer: answer._replace(cut=5000), []
    with progress.listen(lambda done, _: seen.append(done)):
        assert content(f"{web.url}/a") == CONTENT
    assert len(web.requests) == 20
    assert len(set(seen)) > 20


@pytest.mark.parametrize("server", ["heeds If-Range", "ignores If-Range", "has no ETag"])
def test_two_versions_of_a_file_are_never_joined(web, server):
    (path := web.folder / "a").write_bytes(CONTENT)

    def meddle(request, answer):
        if server == "ignores If-Range":
            request.headers.pop("if-range", None)
            answer = web.answer(request)
        path.write_bytes(CONTENT[::-1])
        headers = None if server == "has no ETag" else answer.headers
        return answer._replace(headers=headers, cut=5000 if len(web.requests) == 1 else None)

    web.meddle = meddle
    assert content(f"{web.url}/a") == CONTENT[::-1]


def test_downloads_are_bounded_together_and_after_decoding(web):
    def read(*names):
        sources = [Source.at(Address.parse(f"{web.url}/{name}")) for name in names]
        with pytest.raises(ctc.InputError, match="max_download_bytes"):
            read_dataset(sources, limits=Limits(max_download_bytes=150_000))

    web.meddle = lambda *_: Answer(200, CONTENT)
    read("a", "b")
    web.meddle = lambda *_: Answer(200, gzip.compress(bytes(10**6)), {"Content-Encoding": "gzip"})
    read("a")


def test_what_is_not_there_is_said_plainly(web):
    assert refusal(f"{web.url}/a.nc").code == "no_files"
    assert "Patterns" in refusal(f"{web.url}/*.nc").detail
    assert "web page" in refusal(web.url).detail
    assert (
        "4 attempts, its server could not be reached" in refusal(f"http://127.0.0.1:{free_port()}/a").detail
    )
    assert refusal(Path(f"{web.url}/a.nc")).code == "invalid_address"
    with pytest.raises(ctc.InputError, match="not one file"):
        ctc.load(small(web)[1])


def test_credentials_reach_their_own_server_and_no_message_or_log(web, caplog):
    caplog.set_level(logging.DEBUG)
    data, url = small(web)
    field = ctc.read(signed(url))
    assert {(one.query, one.headers["authorization"]) for one in web.requests} == {
        ("signature=s3cret", "Basic bWU6czNjcmV0")
    }
    said = [repr(field.report()), repr(Source.at(Address.parse(signed(url))))]
    with Web(web.folder) as other:
        web.meddle = lambda request, _: moved(f"{other.url}{request.path}?theirs=s3cret")
        assert_holds(ctc.read(signed(url)), data.msl / 100)
    assert {(one.query, "authorization" in one.headers) for one in other.requests} == {
        ("theirs=s3cret", False)
    }
    answers = Answer(403, b"s3cret"), Answer(500), Answer(404), Answer(200, cut=-1), moved("http://[s3cret")
    for answer in *answers, moved("ftp://me:s3cret@127.0.0.1/"), moved("http://127.0.0.1:s3cret/"):
        web.meddle = lambda *_, answer=answer: answer
        said += traceback.format_exception(refusal(signed(url)))
    assert not any(secret in "".join([*said, caplog.text]) for secret in ("s3cret", "bWU6"))


@pytest.mark.parametrize(
    "location",
    ["/private/a", "../private/a", "/open/%2e%2e/private/a", "/open/..%2fprivate/a", "/opener/a", None],
)
def test_a_redirect_cannot_leave_the_prefixes(web, location):
    with Web(web.folder) as other:
        to = location or f"{other.url}/open/a"
        web.meddle = lambda request, _: moved("/open/b" if request.path == "/open/a" else to)
        with pytest.raises(ctc.InputError, match="redirects"):
            read_dataset([Source.at(admitted(f"{web.url}/open/a", [Address.parse(f"{web.url}/open")]))])
    assert (web.asked(), other.asked()) == (["/open/a", "/open/b"], [])


def test_every_call_and_command_takes_addresses(web, tmp_path):
    maps = synthetic.pressure("2001-01-01", days=120)
    maps.to_netcdf(web.folder / "msl.nc")
    synthetic.ensemble(maps[:3], members=2).to_netcdf(web.folder / "run.nc")
    (fitted := ctc.fit(maps, "ward", k=3)).save(web.folder / "model.nc")
    fitted.catalogue["type"].to_csv(web.folder / "types.csv")
    msl, run, model, types = (signed(f"{web.url}/{n}") for n in ("msl.nc", "run.nc", "model.nc", "types.csv"))

    assert ctc.load(model).assign(msl)["type"].equals(fitted.assign(maps)["type"])
    assert web.asked("msl.nc") == ["/msl.nc"]
    shell = Service(tmp_path)
    for status, *words in (
        (0, "classify", msl, "--method", "imported", "--catalogue", types, "--no-report", "--out", "out/fit"),
        (0, "forecast", model, run, "--out", "out/run"),
        (
            0,
            "evaluate",
            model,
            msl,
            "--surface",
            msl,
            "--surface",
            f"{msl} region=40,60,-20,0",
            "--out",
            "out/e",
        ),
        (1, "assign", msl, msl),
        (2, "methods", msl),
        (2, "classify", "a.nc", "-k", msl),
    ):
        result = shell.run(["ctc", *words])
        assert result.returncode == status, result.stderr
        assert "s3cret" not in result.stdout + result.stderr
    assert (
        pd.read_csv(tmp_path / "out/fit/catalogue.csv")["type"].tolist() == fitted.catalogue["type"].tolist()
    )
    assert not any(b"s3cret" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_command_that_is_stopped_removes_its_downloads(web, tmp_path, number):
    web.meddle = lambda *_: Answer(200, CONTENT, {"Content-Length": 2 * len(CONTENT)})
    with subprocess.Popen([BIN / "ctc", "inspect", f"{web.url}/a.nc"]) as process:
        eventually(lambda: any(path.stat().st_size for path in tmp_path.glob("scratch/ctc-*/*")))
        process.send_signal(number)
        assert process.wait(PATIENCE) != 0


def test_ctrl_c_does_not_wait_for_a_store_that_keeps_failing(web):
    save_store(globe(400), web.folder / "a.zarr")
    web.meddle = lambda request, _: "/msl/" in request.path and Answer(503)
    with subprocess.Popen([BIN / "ctc", "inspect", f"{web.url}/a.zarr"], stderr=subprocess.PIPE) as process:
        eventually(lambda: len(web.asked("/msl/")) > 20)
        process.send_signal(signal.SIGINT)
        assert (process.wait(8), process.stderr.read()) == (130, b"")


def test_ctrl_c_does_not_wait_for_a_store_that_stalls(web):
    save_store(globe(400), web.folder / "a.zarr")
    stalled, over = threading.Event(), threading.Event()
    web.meddle = lambda request, _: (
        "/msl/" in request.path and (stalled.set() or over.wait(60)) and Answer(503)
    )
    with subprocess.Popen([BIN / "ctc", "inspect", f"{web.url}/a.zarr"], stderr=subprocess.PIPE) as process:
        try:
            assert stalled.wait(PATIENCE)
            process.send_signal(signal.SIGINT)
            assert (process.wait(15), process.stderr.read()) == (130, b"")
        finally:
            over.set()


def test_an_address_within_a_store_is_told_of_the_stores_own(web):
    _, url = small(web)
    assert "Leave out `/.zmetadata`" in refusal(f"{url}/.zmetadata").detail


def test_https_checks_the_certificate_and_never_steps_down(web, tmp_path, monkeypatch):
    data, plain = small(web)
    certificate, key = str(tmp_path / "own.crt"), str(tmp_path / "own.key")
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *options.split(), "-out", certificate, "-keyout", key], check=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    secure = Web(web.folder)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with secure:
        url = f"{secure.url.replace('http', 'https')}/a.zarr"
        assert "CERTIFICATE_VERIFY_FAILED" in refusal(url).detail
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        assert_holds(ctc.read(url), data.msl / 100)
        secure.meddle = lambda *_: moved(plain)
        assert "from https to http" in refusal(url).detail
