import hashlib
import json

import pytest
from pydantic import ValidationError

from ctc_client import Client, ServiceError
from ctc_store.settings import Settings
from tests.operation import WEATHER, content, ensemble, fit
from tests.remote.test_fetching import moved, signed
from tests.servers import PATIENCE, eventually
from tests.service import Service, refusal
from tests.web import Answer, Web, save_store


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with Web(tmp_path_factory.mktemp("archive")) as web:
        save_store(WEATHER, web.folder / "open/msl.zarr")
        (web.folder / "open/today.nc").write_bytes(content(WEATHER[380:381]))
        (web.folder / "open/run.nc").write_bytes(content(ensemble("2002-01-17", [[3, 4], [5, 6]])))
        (web.folder / "today.nc").write_bytes(content(WEATHER[381:382]))
        yield web


@pytest.fixture(scope="module")
def listed(archive, tmp_path_factory):
    """A service whose operator lists one prefix, with credentials."""
    settings = {"url_prefixes": signed(f"{archive.url}/open"), "log_level": "DEBUG"}
    with Service(tmp_path_factory.mktemp("listed"), ["ctc", "serve"], **settings) as service:
        yield service
    for path in service.log, *service.data.rglob("*"):
        assert path.is_dir() or b"s3cret" not in path.read_bytes(), path


@pytest.fixture(autouse=True)
def well_behaved(archive):
    archive.requests.clear()
    archive.meddle = lambda *_: None


def test_by_default_no_address_is_read(idle, archive):
    response = idle.http.post("datasets", json={"urls": [f"{archive.url}/open/today.nc"]})
    assert "CTC_URL_PREFIXES" in refusal(response, 422, "address_not_allowed")


@pytest.mark.parametrize("text", ["me:s3cret@host", "https://me:s3cret@host/a,https://host/b"])
def test_a_bad_prefix_is_refused_and_not_quoted(text):
    with pytest.raises(ValidationError) as caught:
        Settings(url_prefixes=text)
    assert "s3cret" not in f"{caught.value} {Settings(url_prefixes='https://me:s3cret@host')!r}"


def test_each_kind_of_job_reads_urls_with_the_operators_credentials(listed, archive):
    store, today, run = (f"{archive.url}/open/{name}" for name in ("msl.zarr", "today.nc", "run.nc"))
    dataset = listed.compute("datasets", urls=[store, today])
    assert dataset["report"]["days"] == len(WEATHER)
    assert [one["name"] for one in dataset["inputs"]] == dataset["spec"]["urls"] == [store, today]
    sha256 = hashlib.sha256((archive.folder / "open/today.nc").read_bytes()).hexdigest()
    assert dataset["inputs"][1]["sha256"] == sha256
    assert archive.asked("today") == ["/open/today.nc"]

    under = f"classifications/{fit(listed)}"
    assigned = listed.compute(f"{under}/assignments", urls=[today], publish="final")
    forecast = listed.compute(f"{under}/forecasts", urls=[run])
    assert (assigned["published"]["added"], len(forecast["runs"])) == (1, 1)
    assert {(one.query, "authorization" in one.headers) for one in archive.requests} == {
        ("signature=s3cret", True)
    }
    assert "s3cret" not in json.dumps([dataset, assigned, forecast])
    assert dataset["inputs"][0]["name"] in listed.http.get(f"{listed.url}/datasets/{dataset['id']}").text


def test_what_lies_outside_or_holds_a_secret_is_refused_at_once(listed, archive):
    under, inside = f"classifications/{fit(listed)}", f"{archive.url}/open/today.nc"
    for url, code in (
        (f"{archive.url}/today.nc", "address_not_allowed"),
        (f"{archive.url}/open/%2e%2e/today.nc", "invalid_request"),
        (signed(inside), "invalid_request"),
    ):
        for path, spec in (
            ("datasets", {"urls": [inside, url]}),
            (f"{under}/assignments", {"urls": [url], "publish": "final"}),
            (f"{under}/forecasts", {"urls": [url]}),
            (f"{under}/forecasts", {"urls": [inside], "model_climatology": {"urls": [url]}}),
        ):
            assert "s3cret" not in refusal(listed.http.post(path, json=spec), 422, code)
    refusal(listed.http.post("datasets", json={"urls": [inside], "paths": ["*"]}), 422, "invalid_request")
    assert not archive.requests


def test_a_chunk_that_redirects_out_of_the_prefix_fails_the_job(listed, archive):
    archive.meddle = lambda request, _: "msl.zarr/msl/" in request.path and moved("/today.nc?s3cret")
    failed = listed.submit("datasets", PATIENCE, urls=[f"{archive.url}/open/msl.zarr"])
    assert (failed["error"]["code"], archive.asked("today")) == ("address_not_allowed", [])


def test_a_cancelled_job_leaves_no_download(listed, archive):
    def downloads():
        return list(listed.data.glob("**/ctc-downloads-*/*"))

    archive.meddle = lambda *_: Answer(200, bytes(1000), {"Content-Length": 2000})
    dataset = listed.submit("datasets", urls=[f"{archive.url}/open/today.nc"])
    eventually(downloads)
    listed.http.delete(f"jobs/{dataset['job']}").raise_for_status()
    eventually(lambda: not list(listed.data.glob("scratch/*")))
    assert not downloads()


def test_the_client_uploads_a_file_and_names_a_store(listed, archive):
    id, store = fit(listed), f"{archive.url}/open/msl.zarr"
    words = signed(f"{archive.url}/today.nc"), "--to", id, "--as", "final", "--url", listed.url
    done = listed.run(["ctc", "push", *words])
    assert (done.returncode, "2002-01-17" in done.stdout) == (0, True), done.stderr
    with Client(listed.url) as client:
        pushed = client.push(id, store, "final", period={"start": "2002-01-18", "end": "2002-01-19"})
        assert (pushed["spec"]["urls"], pushed["published"]["added"]) == ([store], 2)
        with pytest.raises(ServiceError) as caught:
            client.create_dataset(f"{archive.url}/other.zarr")
        assert caught.value.code == "address_not_allowed"
        with pytest.raises(ValueError, match="operator holds the credentials"):
            client.create_dataset(signed(store))
