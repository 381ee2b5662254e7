import errno
import json
import os

import pytest

from ctc_api.app import create_app
from ctc_worker import drawing
from tests.service import WARD, Service, refusal, serving

JSON = {"Content-Type": "application/json"}


def test_a_spec_past_the_limit_is_refused_whether_or_not_it_declares_its_length(idle):
    full = b'{"files": ["absent"]}'.ljust(2**20)
    refusal(idle.http.post("datasets", content=full, headers=JSON), 422, "unknown_input")
    for content in full + b" ", iter([full, b" "]):
        response = idle.http.post("datasets", content=content, headers=JSON)
        assert "CTC_MAX_SPEC_BYTES" in refusal(response, 413, "spec_too_large")


@pytest.mark.parametrize("bad", ["a\0b", "a\ud800", "\udfff"])
def test_text_that_no_database_can_hold_is_refused_wherever_it_is(idle, bad):
    file = idle.upload(b"a")
    for spec, named in ({"variable": bad}, "variable"), ({"paths": [bad]}, "paths.0"), ({bad: 1}, "body"):
        response = idle.http.post("datasets", content=json.dumps({"files": [file]} | spec), headers=JSON)
        assert named in refusal(response, 422, "invalid_request")
    refusal(idle.http.get("studies/a/plots/ev.png?first=%00"), 422, "invalid_request")


def test_whole_characters_and_backslashes_are_text(idle):
    spec = {"files": [idle.upload(b"a")], "name": "🌀 \\u0000 <b>"}
    made = idle.http.post("datasets", content=json.dumps(spec), headers=JSON).json()
    assert idle.get(f"datasets/{made['id']}")["name"] == spec["name"]
    idle.http.delete(f"datasets/{made['id']}").raise_for_status()


def test_endless_nesting_is_a_bad_request(idle):
    refusal(idle.http.post("datasets", content=b"[" * 100_000, headers=JSON), 400, "bad_request")


def test_a_full_queue_refuses_new_jobs_but_not_retries_or_the_other_queue(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--no-worker"], max_waiting_jobs=2) as service:
        files = [service.upload(b"a")]
        spec = {"dataset": service.submit("datasets", files=files)["id"], "method": WARD}

        def post(key):
            return service.http.post("classifications", json=spec, headers={"Idempotency-Key": key})

        first, second, third = map(post, "abc")
        assert "training" in refusal(third, 429, "queue_full")
        assert third.headers["retry-after"] == "30"
        assert len(service.get("jobs")["items"]) == 3
        assert post("a").json()["id"] == first.json()["id"]
        service.submit("datasets", files=files)
        service.http.delete(f"jobs/{second.json()['job']}").raise_for_status()
        assert post("c").status_code == 202


def test_an_upload_that_fills_the_disk_says_so_and_leaves_nothing(store, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with serving(create_app(store.settings, drawing, loopback=True)) as client:
        monkeypatch.setattr(os, "fsync", full)
        assert "Free some space" in refusal(client.post("files", content=b"a"), 507, "disk_full")
        assert client.get("files").json()["items"] == []
    assert not list((store.volume.root / "uploads").iterdir())


def test_every_post_takes_an_idempotency_key(idle):
    paths = idle.get(f"{idle.url}/openapi.json")["paths"]
    posts = [operations["post"] for operations in paths.values() if "post" in operations]
    assert len(posts) >= 9
    assert all("Idempotency-Key" in [one["name"] for one in post["parameters"]] for post in posts)
